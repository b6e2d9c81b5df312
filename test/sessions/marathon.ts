import type { Stack } from '../fixture/stack.ts'
import { isSummary, strictly } from './strict-provider.ts'

/** Runs one turn of `echo` steps on the strict provider. Calls `onStep` on each request. */
export async function marathon(
  stack: Stack,
  agent: string,
  window: number,
  steps: number,
  onStep = (_step: number) => {},
) {
  const seen = { steps: 0, summaries: 0, prefixBreaks: 0, lostTask: 0, refusals: [] as string[] }
  let previous = ''
  stack.model.script = strictly(window, seen.refusals, ({ body }) => {
    stack.model.requests.length = 0
    if (isSummary(body)) return { text: `Summary ${++seen.summaries}: keep echoing.` }
    const sent = JSON.stringify([body.tools, body.messages])
    if (!sent.startsWith(previous)) seen.prefixBreaks++
    if (!sent.includes('Run the marathon')) seen.lostTask++
    previous = sent.slice(0, -2)
    onStep(seen.steps)
    if (seen.steps === steps) return { text: 'Finished.' }
    return {
      text: 'On to the next one.',
      calls: [{ name: 'echo', arguments: { text: `step ${++seen.steps} ${'.'.repeat(60)}` } }],
    }
  })
  const { id, session } = await stack.api.start('Run the marathon', { agent })
  // Asking again for a run waits for it, and a request that takes minutes may be cut.
  let outcome: any
  while (!outcome)
    outcome = await stack.api
      .run('Run the marathon', { agent, id })
      .catch((error) => (error.cause ? undefined : Promise.reject(error)))
  return { ...seen, outcome, compactions: await stack.api.events(session, 'compaction/applied') }
}
