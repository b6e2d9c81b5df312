import { API_KEY } from '../../fixture/stack.ts'
import { type Figure, median, rounded, THROUGHPUT, warmUp } from '../measure.ts'
import { type Load, type Measured, startBenchModel, startDriver, startDrover } from '../systems.ts'

/** The interfaces of `drover.mjs` that speak another maker's protocol. */
const PROTOCOLS = {
  openai: 'Chat Completions',
  openaiStream: 'Chat Completions, streamed',
  responses: 'Responses',
  responsesStream: 'Responses, streamed',
  agUi: 'AG-UI',
  aiSdk: 'the AI SDK stream',
}
const ROUNDS = 5

/** Each protocol against plain HTTP, and a caller's tool against a worker's. They take turns. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const drover = await startDrover(model.url)
  const drivers: Awaited<ReturnType<typeof startDriver>>[] = []
  const { url } = drover.stack.api
  const connect = async (through: string) => {
    const options = { system: 'drover', model: model.url, url, key: API_KEY, agent: 'echo' }
    drivers.push(await startDriver({ ...options, through }))
    return drivers.at(-1)!
  }

  /** The median for each contender. A first round warms them up. */
  async function compare(contenders: [string, Load][], figure: keyof Measured): Promise<number[]> {
    const runs = await Promise.all(
      contenders.map(async ([through, load]) => ({
        driver: await connect(through),
        load,
        values: [] as number[],
      })),
    )
    for (let round = 0; round <= ROUNDS; round++)
      for (const { driver, load, values } of runs) values.push((await driver.load(load))[figure])
    for (const [at, { values }] of runs.entries())
      console.error(`${contenders[at][0]}, each round: ${values.map(rounded).join('; ')}`)
    return runs.map(({ values }) => median(values.slice(1)))
  }

  try {
    await warmUp(drover)
    const steps = { turns: 15, steps: 10 }
    const [onWorker, byCaller] = await compare(
      [
        ['sdk', steps],
        ['sdkWithTool', { ...steps, script: 'tool=own_echo' }],
      ],
      'gapP50',
    )
    const [plain, ...rates] = await compare(
      ['http', ...Object.keys(PROTOCOLS)].map((through) => [
        through,
        { ...THROUGHPUT, turns: 192 },
      ]),
      'requestsPerSecond',
    )
    return [
      { measure: "Gap between steps with a worker's tool, p50", value: onWorker, unit: 'ms' },
      {
        measure: "The same with a caller's tool, over that",
        value: byCaller - onWorker,
        unit: 'ms',
        target: '10 ms',
      },
      { measure: 'Through HTTP: model requests', value: plain, unit: '/s' },
      ...Object.values(PROTOCOLS).map((name, at) => ({
        measure: `Through ${name}, against that`,
        value: (100 * rates[at]) / plain,
        unit: '%',
        target: '85%',
      })),
    ]
  } finally {
    for (const driver of drivers) driver.stop()
    await Promise.all([drover.stop(), model.stop()])
  }
}
