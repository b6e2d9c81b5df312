import type { RunOutcome, RunRequest, SessionEvent } from '@drover/client'
import type { Delta } from '@drover/contracts/live'
import { describeEnding } from '../format.ts'
import { liveStream, Progress } from '../progress.ts'
import type { Remote } from './connect.ts'

/** For each call that waits for a person, keeps a line with the command to answer it. */
export class WaitingHints {
  readonly #session: string
  readonly #byCall = new Map<string, string>()

  constructor(session: string) {
    this.#session = session
  }

  apply({ type, data }: SessionEvent | Delta): void {
    if (type === 'approval/asked')
      this.#byCall.set(data.callId, `? Needs an approval: drover approve ${data.id}\n`)
    else if (type === 'tool/parked' && data.kind === 'question')
      this.#byCall.set(data.callId, `? Needs an answer: drover chat ${this.#session}\n`)
    else if (type === 'approval/decided' || type === 'tool/answered' || type === 'tool/result')
      this.#byCall.delete(data.callId)
  }

  /** Returns each line once, and only if its call still waits. */
  take(): string {
    const lines = [...this.#byCall.values()].join('')
    this.#byCall.clear()
    return lines
  }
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
  const hints = new WaitingHints(run.session)
  following: for await (const batch of run.status === 'finished' || json
    ? []
    : drover.session(run.session).follow({ after: (run.seq ?? 1) - 1 })) {
    for (const item of batch) {
      if (item.type === 'run/finished' && item.data.id === run.id) break following
      progress.apply(item)
      hints.apply(item)
    }
    if (!attended) stderr.write(hints.take())
  }
  progress.finish()
  const outcome = await drover.outcome(run.id)
  if (json) console.log(JSON.stringify(outcome))
  else if (text !== stdout && outcome.text) stdout.write(outcome.text.replace(/\n?$/, '\n'))
  if (outcome.reason !== 'completed' && !json) console.error(describeEnding(outcome))
  return outcome
}
