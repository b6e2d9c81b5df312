import { setTimeout as sleep } from 'node:timers/promises'
import { play } from '../../fixture/model.ts'
import type { Neighbour } from '../scenarios/neighbours.ts'

const SLOW_TOOL = `
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'drover-harness/plugin'
export const service = 'tool-executor'
export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register({ name: 'slow', description: 'Take 2 s', input: z.object({}), isConcurrencySafe: true, execute: () => sleep(2000, 'Done') })
}`

export default {
  name: '2,000 tool calls of 2 s, which keep every slot busy',
  options: {
    files: { 'slow.mjs': SLOW_TOOL },
    patch: [{ insert: [{ id: 'slow-tool', name: './slow.mjs' }] }],
  },
  async disturb(_, noisy) {
    await Promise.all(
      Array.from({ length: 200 }, () => noisy.start(play(Array(10).fill(['slow'])))),
    )
    await sleep(15_000)
  },
} satisfies Neighbour
