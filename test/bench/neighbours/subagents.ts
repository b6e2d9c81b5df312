import { setTimeout as sleep } from 'node:timers/promises'
import { obey, play } from '../../fixture/model.ts'
import type { Neighbour } from '../scenarios/neighbours.ts'

export default {
  name: '40 subagents in one reply',
  options: {
    script: (request) => (request.prompt === 'Work' ? sleep(500, 'Done.') : obey(request)),
  },
  disturb: (_, noisy) =>
    noisy.run(play(Array(40).fill(['subagent', { description: 'Work', prompt: 'Work' }]))),
} satisfies Neighbour
