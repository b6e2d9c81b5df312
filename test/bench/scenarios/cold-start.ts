import { Home } from '../../cli/home.ts'
import { startModel } from '../../fixture/model.ts'

const RUNS = 5

/** `./drover run`, one step, from stopped servers to stopped servers. */
export default async function () {
  const model = await startModel()
  const user = new Home(model)
  try {
    const seconds: number[] = []
    for (let run = 0; run <= RUNS; run++) {
      const start = performance.now()
      const { code, stderr } = await user.drover(['run', 'hello'])
      if (code !== 0) throw new Error(stderr)
      seconds.push((performance.now() - start) / 1000)
    }
    const [first = 0, ...later] = seconds
    return [
      { measure: '`drover run`, one step, in a new home', value: first, unit: 's' },
      {
        measure: '`drover run`, one step, servers stopped (median)',
        value: later.sort((a, b) => a - b)[RUNS >> 1]!,
        unit: 's',
        target: '≤ 1',
      },
    ]
  } finally {
    await user.remove()
    model.stop()
  }
}
