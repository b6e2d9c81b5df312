import { setTimeout as sleep } from 'node:timers/promises'
import { play } from '../../fixture/model.ts'
import type { Neighbour } from '../scenarios/neighbours.ts'

export default {
  name: '70 turns that wait for one workspace',
  async disturb(_, noisy) {
    const command = play(['bash', { command: 'sleep 2', description: 'Wait' }])
    await Promise.all(
      Array.from({ length: 70 }, () => noisy.start(command, { workspace: 'shared' })),
    )
    await sleep(5000)
  },
} satisfies Neighbour
