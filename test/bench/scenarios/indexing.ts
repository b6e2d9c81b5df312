import { setTimeout as sleep } from 'node:timers/promises'
import type { Api } from '../../fixture/api.ts'
import type { Stack } from '../../fixture/stack.ts'
import { ticksOf } from '../cpu.ts'
import { type Figure, median, THROUGHPUT } from '../measure.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const ROUNDS = 5
const ROUND = { ...THROUGHPUT, turns: 100_000, seconds: 6 }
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

/** The CPU time of the services and of PostgreSQL. NATS and the callers do no indexing. */
function ticksIn({ replicas, servers }: Stack): number {
  return [servers.postgres.process, ...replicas].reduce(
    (sum, { child }) => sum + ticksOf(child.pid!),
    0,
  )
}

/**
 * What the word index costs the throughput benchmark, and how far it lags under that load. A
 * machine's speed varies by more than that cost from one second to the next. So a deployment with
 * the index and one without run at the same time, and their CPU times for a step are compared.
 */
export default async function (): Promise<Figure[]> {
  const models = await Promise.all([startBenchModel(), startBenchModel()])
  const systems = await Promise.all([
    startDrover(models[0].url),
    startDrover(models[1].url, { patch: [{ id: 'session-search', disabled: true }] }),
  ])
  const [indexed] = systems
  const round = (seconds = ROUND.seconds) =>
    Promise.all(
      systems.map(async ({ stack, load }) => {
        const before = ticksIn(stack)
        const measured = await load({ ...ROUND, seconds })
        return (ticksIn(stack) - before) / (measured.requestsPerSecond * measured.seconds)
      }),
    )
  try {
    await round(12)
    const costs: number[] = []
    while (costs.length < ROUNDS) {
      const [withIndex, without] = await round()
      costs.push(100 * (withIndex / without - 1))
    }

    const delays: number[] = []
    let isLoaded = true
    const load = indexed.load(ROUND).finally(() => (isLoaded = false))
    while (isLoaded) delays.push(await timeToFind(indexed.stack.api, `needle${delays.length}`))
    await load

    return [
      {
        measure: 'CPU that indexing adds to the services and PostgreSQL, median',
        value: median(costs),
        unit: '%',
        target: '≤ 5% of throughput',
      },
      { measure: 'The same, best round', value: Math.min(...costs), unit: '%' },
      { measure: 'The same, worst round', value: Math.max(...costs), unit: '%' },
      {
        measure: `New text is found under load, worst of ${delays.length}`,
        value: Math.max(...delays),
        unit: 's',
        target: '≤ 5',
      },
    ]
  } finally {
    await Promise.all([...systems, ...models].map(({ stop }) => stop()))
  }
}
