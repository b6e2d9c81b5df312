import { setTimeout as sleep } from 'node:timers/promises'
import type { Neighbour } from '../scenarios/neighbours.ts'

export default {
  name: '60 runs of 100 ms queued in two sessions, with two places',
  options: {
    patch: [{ id: 'admission', config: { maxRunning: 2 } }],
    script: () => sleep(100, 'Done.'),
  },
  async disturb(_, noisy) {
    const runs = await Promise.all(
      Array.from({ length: 60 }, (_, index) => noisy.start('Go', { session: `s${index % 2}` })),
    )
    for (const { id } of runs) await noisy.outcome(id)
  },
} satisfies Neighbour
