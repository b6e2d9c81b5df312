import { play } from '../../fixture/model.ts'
import { cleanedUp } from '../../fixture/remains.ts'
import type { Neighbour } from '../scenarios/neighbours.ts'

export default {
  name: 'A session with 2,000 subagents deleted',
  async prepare(_, noisy) {
    const delegation = play(
      Array.from({ length: 100 }, () => ['subagent', { description: 'help', prompt: 'Hello' }]),
    )
    for (let turn = 0; turn < 20; turn++) await noisy.run(delegation, { session: 'root' })
  },
  async disturb(stack, noisy) {
    const started = performance.now()
    await noisy.ok('DELETE', '/v1/sessions/root')
    const answered = performance.now() - started
    await cleanedUp(stack)
    console.error(
      `    answered in ${Math.round(answered)} ms, cleaned up in ${Math.round(performance.now() - started)} ms`,
    )
  },
} satisfies Neighbour
