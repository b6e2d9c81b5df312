/** Lines up the steps of a recorded turn with those of its rerun. */
import type { SessionEvent, SessionHandle } from '@drover/client'
import { callKey } from '@drover/session/call-key'
import { type CallEntry, Transcript } from '@drover/session/transcript'

/** One reply of the model, with what became of its calls. */
export interface Step {
  reply: SessionEvent<'assistant/message'>
  calls: CallEntry[]
}

export interface StepPair {
  number: number
  old?: Step
  new?: Step
  isSame: boolean
}

/** Reads the steps of the turn whose events begin at `seq`. */
export async function readSteps(
  session: SessionHandle,
  seq: number,
  signal: AbortSignal,
): Promise<Step[]> {
  const events: SessionEvent[] = []
  for await (const page of session.pages({ after: seq - 1, signal })) {
    const end = page.findIndex(({ type }) => type === 'turn/end')
    events.push(...(end < 0 ? page : page.slice(0, end)))
    if (end >= 0) break
  }
  return stepsOf(events)
}

function stepsOf(events: readonly SessionEvent[]): Step[] {
  const transcript = new Transcript()
  for (const event of events) transcript.apply(event)
  const steps: Step[] = []
  for (const entry of transcript.entries)
    if (entry.kind === 'call') steps.at(-1)?.calls.push(entry)
    else if (entry.kind === 'event' && entry.event.type === 'assistant/message')
      steps.push({ reply: entry.event, calls: [] })
  return steps
}

const gistOf = (step?: Step): string | undefined =>
  step && JSON.stringify([step.reply.data.text, step.calls.map(callKey)])

export function pairSteps(old: readonly Step[], played: readonly Step[]): StepPair[] {
  return Array.from({ length: Math.max(old.length, played.length) }, (_, at) => ({
    number: at + 1,
    old: old[at],
    new: played[at],
    isSame: gistOf(old[at]) === gistOf(played[at]),
  }))
}
