import { type Figure, medianOf } from '../measure.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const BASH = 'tool=bash args={"command":"true"}'

/** The gap between one session's steps. A model that answers at once leaves no time to get the next sandbox ready. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const drover = await startDrover(model.url)
  const gap = async (measure: string, script: string, steps: number): Promise<Figure> => ({
    measure: `Gap between steps, p50: ${measure}`,
    value: await medianOf(3, drover, { steps, script }, 'gapP50'),
    unit: 'ms',
  })
  try {
    await drover.load({ lanes: 16, turns: 300, steps: 10, seconds: 6, script: 'tool=echo_once' })
    await drover.load({ steps: 100, script: BASH })
    return [
      await gap('an at-most-once echo', 'tool=echo_once', 100),
      await gap('a sandboxed `bash true`', BASH, 100),
      await gap('that echo, with a model that takes 50 ms', 'tool=echo_once ttft=50', 30),
      await gap('that `bash true`, with a model that takes 50 ms', `${BASH} ttft=50`, 30),
    ]
  } finally {
    await drover.stop()
    await model.stop()
  }
}
