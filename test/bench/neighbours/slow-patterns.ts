import { setTimeout as sleep } from 'node:timers/promises'
import type { Neighbour } from '../scenarios/neighbours.ts'

const RUNS = 100 * Number(process.env.NEIGHBOUR_SCALE ?? 1)

export default {
  name: `${RUNS} output schemas with a slow pattern`,
  options: { script: () => `"${'a'.repeat(60)}b"` },
  shortTurn: { outputSchema: { type: 'string' } },
  async disturb(_, noisy) {
    const outputSchema = { type: 'string', pattern: '^(a+)+$' }
    await Promise.all(Array.from({ length: RUNS }, () => noisy.start('Go', { outputSchema })))
    await sleep(5000)
  },
} satisfies Neighbour
