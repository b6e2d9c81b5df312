import { API_KEY } from '../../fixture/stack.ts'
import { type Figure, medianOf, THROUGHPUT, warmUp } from '../measure.ts'
import { startBenchModel, startDriver, startDrover } from '../systems.ts'

const INTERFACES = {
  http: 'HTTP',
  sdk: 'the SDK',
  sse: 'SSE',
  openai: 'the OpenAI endpoint',
  nats: 'NATS',
}

/** The same work through each way in. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const drover = await startDrover(model.url)
  const options = {
    system: 'drover',
    model: model.url,
    url: drover.stack.api.url,
    nats: drover.stack.servers.nats.url,
    key: API_KEY,
    agent: 'echo',
  }
  const figures: Figure[] = []
  try {
    await warmUp(drover)
    for (const [through, name] of Object.entries(INTERFACES)) {
      const driver = await startDriver({ ...options, through })
      const turnMs = async (turns: number, script?: string) =>
        (1000 * (await driver.load({ turns, steps: 0, script })).seconds) / turns
      figures.push(
        {
          measure: `Through ${name}: model requests`,
          value: await medianOf(3, driver, THROUGHPUT, 'requestsPerSecond'),
          unit: '/s',
        },
        { measure: `Through ${name}: a one-step turn`, value: await turnMs(50), unit: 'ms' },
        {
          measure: `Through ${name}: the same with a 200 KB prompt`,
          value: await turnMs(10, 'word '.repeat(40_000)),
          unit: 'ms',
        },
      )
      driver.stop()
    }
    return figures
  } finally {
    await Promise.all([drover.stop(), model.stop()])
  }
}
