import { startBenchModel, startDrover } from '../systems.ts'

/** One client reads the log of a long turn, a page after another, and parses every event. */
export default async function (steps = 1000, reads = 40) {
  const model = await startBenchModel()
  const { stack, stop } = await startDrover(model.url)
  try {
    const { api } = stack
    const { session } = await api.run(`steps=${steps}`, { agent: 'echo' })
    const { length } = await api.events(session)
    const start = performance.now()
    for (let read = 0; read < reads; read++) await api.events(session)
    const value = (length * reads) / ((performance.now() - start) / 1000)
    return [{ measure: 'Reading a log over HTTP', value, unit: 'events/s', target: '≥ 200,000' }]
  } finally {
    await stop()
    await model.stop()
  }
}
