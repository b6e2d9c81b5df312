import { setTimeout as sleep } from 'node:timers/promises'
import type { Api } from '../../fixture/api.ts'
import { type Figure, median, THROUGHPUT } from '../measure.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 15)
const ROUND = { ...THROUGHPUT, turns: 100_000, seconds: 3 }
const GIVE_UP_MS = 30_000

/** The seconds from sending a new word to finding it. */
async function timeToFind(api: Api, word: string): Promise<number> {
  const start = performance.now()
  const { id } = await api.ok('POST', '/v1/sessions', {})
  await api.ok('POST', `/v1/sessions/${id}/messages`, { content: word, mode: 'inject' })
  while ((await api.ok('GET', `/v1/sessions?q=${word}`)).items.length === 0) {
    if (performance.now() - start > GIVE_UP_MS) throw new Error(`"${word}" was never found`)
    await sleep(100)
  }
  return (performance.now() - start) / 1000
}

/** What the word index costs the throughput benchmark, and how far it lags under that load. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const indexed = await startDrover(model.url)
  const plain = await startDrover(model.url, { patch: [{ id: 'search', disabled: true }] })
  try {
    for (const system of [indexed, plain]) await system.load({ ...ROUND, seconds: 7 })
    // The two take turns, so that the machine's changes of speed fall on both alike.
    const ratios: number[] = []
    for (let round = 0; round < ROUNDS; round++) {
      const rates = new Map<unknown, number>()
      for (const system of round % 2 ? [indexed, plain] : [plain, indexed])
        rates.set(system, (await system.load(ROUND)).requestsPerSecond)
      ratios.push(rates.get(indexed)! / rates.get(plain)!)
    }

    const delays: number[] = []
    let isLoaded = true
    const load = indexed.load({ ...ROUND, seconds: 8 }).finally(() => (isLoaded = false))
    while (isLoaded) delays.push(await timeToFind(indexed.stack.api, `needle${delays.length}`))
    await load

    const lost = (ratio: number) => 100 * (1 - ratio)
    return [
      {
        measure: 'Throughput lost to indexing, median',
        value: lost(median(ratios)),
        unit: '%',
        target: '≤ 5',
      },
      { measure: 'The same, best round', value: lost(Math.max(...ratios)), unit: '%' },
      { measure: 'The same, worst round', value: lost(Math.min(...ratios)), unit: '%' },
      {
        measure: `New text is found under load, worst of ${delays.length}`,
        value: Math.max(...delays),
        unit: 's',
        target: '≤ 5',
      },
    ]
  } finally {
    await Promise.all([indexed.stop(), plain.stop(), model.stop()])
  }
}
