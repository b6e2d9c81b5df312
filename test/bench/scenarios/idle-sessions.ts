import { join } from 'node:path'
import { until } from '../../fixture/processes.ts'
import type { Figure } from '../measure.ts'
import { liveMemory, serviceMemory } from '../memory.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const LANES = 64
const LISTS = [
  '/v1/sessions',
  '/v1/sessions?state=waiting',
  '/v1/sessions?state=idle',
  '/v1/approvals',
]

/** Every session has had a real turn. Half have finished it, and half wait for an approval. */
export default async function (sessions = 100_000) {
  const model = await startBenchModel()
  const asker = {
    id: 'asker',
    name: 'drover-harness/agent',
    config: { tools: { allow: ['echo'], ask: ['echo'] } },
  }
  const gauge = { id: 'live-heap', name: join(import.meta.dirname, '../live-heap.ts') }
  const { stack, stop } = await startDrover(model.url, { patch: [{ insert: [asker, gauge] }] })
  const { api } = stack
  let made = 0

  const name = (count: number) => `${count.toLocaleString('en')} idle or waiting sessions`

  /** Resident memory includes garbage, so it is taken first, and then what is left of the heaps without it. */
  async function growTo(count: number, target?: string): Promise<Figure[]> {
    // Each lane waits for its finished turn, which keeps the backlog short.
    const lane = async () => {
      while (made < count) {
        made += 2
        await api.start('steps=1', { agent: 'asker' })
        await api.run('steps=0', { agent: 'echo' })
      }
    }
    await Promise.all(Array.from({ length: LANES }, lane))
    for (const state of ['queued', 'running'])
      await until(
        `no ${state} session`,
        async () => (await api.ok('GET', `/v1/sessions?state=${state}&limit=1`)).items.length === 0,
      )
    const resident = serviceMemory(stack)
    const live = await liveMemory(stack)
    return [
      { measure: `${name(count)}: service memory, resident`, value: resident, unit: 'MB', target },
      { measure: `${name(count)}: live after a full collection`, value: live, unit: 'MB', target },
    ]
  }

  async function median(path: string): Promise<number> {
    const times: number[] = []
    while (times.length < 21) {
      const start = performance.now()
      if ((await api.ok('GET', path)).items.length === 0) throw new Error(`${path} listed nothing`)
      times.push(performance.now() - start)
    }
    return times.sort((a, b) => a - b)[10]!
  }

  try {
    const results = [...(await growTo(sessions / 5)), ...(await growTo(sessions, 'no growth'))]
    for (const path of LISTS)
      results.push({
        measure: `${name(sessions)}: ${path}`,
        value: await median(path),
        unit: 'ms',
        target: '≤ 50',
      })
    return results
  } finally {
    await stop()
    await model.stop()
  }
}
