import type { RunOutcome, RunRequest, SessionEvent } from '@drover/client'
import type { Delta } from '@drover/contracts/live'
import { describeEnding } from '../format.ts'
import { liveStream, Progress } from '../progress.ts'
import type { Remote } from './connect.ts'

/** If the item makes its turn wait for a person, returns a line with the command to answer it. */
export function waitingHint(item: SessionEvent | Delta, session: string): string {
  if (item.type === 'approval/asked') return `? Needs an approval: drover approve ${item.data.id}\n`
  return item.type === 'tool/parked' && item.data.kind === 'question'
    ? `? Needs an answer: drover chat ${session}\n`
    : ''
}

interface ShowOptions {
  /** Called once the run is committed. */
  accepted?: () => void
  /** Set if the caller prompts for approvals and answers itself, so no hint is printed. */
  attended?: boolean
}

/** Starts a run, and prints its progress and its answer. */
export async function showRun(
  { drover, json }: Remote,
  request: RunRequest,
  { accepted, attended }: ShowOptions = {},
): Promise<RunOutcome> {
  const { stdout, stderr } = process
  const run = await drover.start(request)
  accepted?.()
  const text = json || run.status === 'finished' ? undefined : liveStream()
  const progress = new Progress({ text, notes: stderr })
  following: for await (const batch of run.status === 'finished' || json
    ? []
    : drover.session(run.session).follow({ after: (run.seq ?? 1) - 1 })) {
    for (const item of batch) {
      if (item.type === 'run/finished' && item.data.id === run.id) break following
      progress.apply(item)
      if (!attended) stderr.write(waitingHint(item, run.session))
    }
  }
  progress.finish()
  const outcome = await drover.outcome(run.id)
  if (json) console.log(JSON.stringify(outcome))
  else if (text !== stdout && outcome.text) stdout.write(outcome.text.replace(/\n?$/, '\n'))
  if (outcome.reason !== 'completed' && !json) console.error(describeEnding(outcome))
  return outcome
}
