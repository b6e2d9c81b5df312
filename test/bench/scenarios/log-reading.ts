import { median } from '../measure.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const ROUNDS = 5

/** One client reads the log of a long turn, a page after another, and parses every event. */
export default async function (steps = 1000, reads = 40) {
  const model = await startBenchModel()
  const { stack, stop } = await startDrover(model.url)
  try {
    const { api } = stack
    const { session } = await api.run(`steps=${steps}`, { agent: 'echo' })
    const { length } = await api.events(session)
    const rates: number[] = []
    while (rates.length <= ROUNDS) {
      const start = performance.now()
      for (let read = 0; read < reads; read++) await api.events(session)
      rates.push((length * reads) / ((performance.now() - start) / 1000))
    }
    const [first, ...later] = rates
    const unit = 'events/s'
    return [
      { measure: 'Reading a log over HTTP', value: median(later), unit, target: '≥ 200,000' },
      { measure: 'The same in the first round, after a start', value: first, unit },
    ]
  } finally {
    await stop()
    await model.stop()
  }
}
