import { setTimeout as sleep } from 'node:timers/promises'
import type { Neighbour } from '../scenarios/neighbours.ts'

export default {
  name: "400 model calls of 200 ms, under a provider's limit of 8",
  options: {
    patch: [{ id: 'model-limits', config: { providers: { openai: { concurrency: 8 } } } }],
    script: () => sleep(200, 'Done.'),
  },
  async disturb(_, noisy) {
    const lane = async () => {
      for (let turn = 0; turn < 4; turn++) await noisy.run('Go')
    }
    await Promise.all(Array.from({ length: 100 }, lane))
  },
} satisfies Neighbour
