import { startBenchModel, startDrover } from '../systems.ts'

const SLOW_TOOL = `
import { setTimeout as sleep } from 'node:timers/promises'
import { defineTool, z } from 'drover-harness/plugin'
export const service = 'tool-executor'
export const inject = ['tools']
export const apply = (ctx) =>
  ctx.tools.register(defineTool({ name: 'slow', description: 'Takes 200 ms', input: z.object({}), execute: () => sleep(200, 'done') }))`

/** Few enough that four full workers leave a small machine some CPU. */
const SLOTS = 16

/** The same batch of 200 ms calls on one worker, and then on four. */
export default async function (turns = 192, steps = 10) {
  const model = await startBenchModel()
  const agent = { id: 'slow', name: 'drover-harness/agent', config: { tools: { allow: ['slow'] } } }
  const { stack, stop } = await startDrover(model.url, {
    files: { 'slow.mjs': SLOW_TOOL },
    patch: [
      { insert: [{ id: 'slow-tool', name: './slow.mjs' }, agent] },
      { id: 'worker', config: { slots: SLOTS } },
    ],
  })
  const { api } = stack

  async function batch(steps: number): Promise<number> {
    const start = performance.now()
    const runs = await Promise.all(
      Array.from({ length: turns }, () =>
        api.run(`steps=${steps} tool=slow args={}`, { agent: 'slow' }),
      ),
    )
    const ms = performance.now() - start
    const results = await api.events(runs[0].session, 'tool/result')
    if (
      runs.some(({ reason }) => reason !== 'completed') ||
      results.filter(({ data }) => !data.isError).length !== steps
    )
      throw new Error('a turn did not make its calls')
    return ms
  }

  try {
    await batch(1)
    const one = await batch(steps)
    await stack.start(['tool-executor'], ['tool-executor'], ['tool-executor'])
    await batch(1)
    const value = one / (await batch(steps))
    return [
      {
        measure: `Four workers against one, on 200 ms tools (${SLOTS} slots each)`,
        value,
        unit: '×',
        target: '≥ 3.6',
      },
    ]
  } finally {
    await stop()
    await model.stop()
  }
}
