import type { RunOutcome, RunRequest } from '@drover/client/index'
import { Progress, plain } from '../progress.ts'
import type { Remote } from './connect.ts'

/** Shows a run as it goes, and its answer. `accepted` is called once the run is committed. */
export async function showRun({ drover, json }: Remote, request: RunRequest, accepted?: () => void): Promise<RunOutcome> {
  const { stdout, stderr } = process
  const run = await drover.start(request)
  accepted?.()
  // A pipe cannot take back the text of a failed attempt, so it gets only the answer.
  const text = stdout.isTTY && !json ? stdout : undefined
  const progress = new Progress({ text, notes: stderr })
  following: for await (const batch of run.status === 'finished' || json
    ? []
    : drover.session(run.session).follow({ after: (run.seq ?? 1) - 1 })) {
    for (const item of batch) {
      if (item.type === 'run/finished' && item.data.id === run.id) break following
      progress.apply(item)
    }
  }
  progress.finish()
  const outcome = await drover.outcome(run.id)
  const { reason, error } = outcome
  if (json) console.log(JSON.stringify(outcome))
  else if (!text && outcome.text) stdout.write(outcome.text.replace(/\n?$/, '\n'))
  if (reason !== 'completed' && !json)
    console.error(plain(`drover: the turn ended with "${reason}"${error ? `: ${error.message} (${error.code})` : ''}`))
  return outcome
}
