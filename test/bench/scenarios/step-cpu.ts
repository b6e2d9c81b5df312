import { ticksOf } from '../cpu.ts'
import { type Figure, THROUGHPUT, warmUp } from '../measure.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const MICROSECONDS_PER_TICK = 10_000
const WORK = {
  'The usual step': 'tool=echo_once',
  'A result of 100 KB': 'tool=large',
  '20 parallel calls': 'calls=20',
}

/** Where the CPU goes in the throughput comparisons, for each model request. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const drover = await startDrover(model.url)
  const { replicas, servers } = drover.stack
  const parts = [
    ...replicas.map(({ services, child }) => [services[0], child.pid]),
    ['PostgreSQL', servers.postgres.process.child.pid],
    ['NATS', servers.nats.process.child.pid],
    ['all, with the model and the caller', process.pid],
  ]
  const figures: Figure[] = []
  try {
    for (const [title, script] of Object.entries(WORK)) {
      await warmUp(drover, script)
      const before = parts.map(([, pid]) => ticksOf(pid))
      const load = { ...THROUGHPUT, turns: 100_000, seconds: 6, script }
      const { seconds, requestsPerSecond } = await drover.load(load)
      for (const [at, [name, pid]] of parts.entries()) {
        const used = (ticksOf(pid) - before[at]) * MICROSECONDS_PER_TICK
        const value = used / (seconds * requestsPerSecond)
        figures.push({ measure: `${title}: CPU of ${name}`, value, unit: 'µs' })
      }
    }
    return figures
  } finally {
    await Promise.all([drover.stop(), model.stop()])
  }
}
