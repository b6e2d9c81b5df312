import { until } from '../../fixture/processes.ts'
import { serviceMemory } from '../memory.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const LANES = 64
const LISTS = ['/v1/sessions', '/v1/sessions?state=waiting', '/v1/sessions?state=idle', '/v1/approvals']

/** Every session has had a real turn. Half have finished it, and half wait for an approval. */
export default async function (sessions = 100_000) {
  const model = await startBenchModel()
  const asker = { id: 'asker', name: 'drover-harness/agent', config: { tools: { allow: ['echo'], ask: ['echo'] } } }
  const { stack, stop } = await startDrover(model.url, { patch: [{ insert: [asker] }] })
  const { api } = stack
  let made = 0

  async function growTo(count: number): Promise<number> {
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
    return serviceMemory(stack)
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
    const name = (count: number) => `${count.toLocaleString('en')} idle or waiting sessions`
    const results: { measure: string; value: number; unit: string; target?: string }[] = [
      { measure: `${name(sessions / 5)}: service memory`, value: await growTo(sessions / 5), unit: 'MB' },
      { measure: `${name(sessions)}: service memory`, value: await growTo(sessions), unit: 'MB', target: 'no growth' },
    ]
    for (const path of LISTS)
      results.push({ measure: `${name(sessions)}: ${path}`, value: await median(path), unit: 'ms', target: '≤ 50' })
    return results
  } finally {
    await stop()
    await model.stop()
  }
}
