import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Figure } from '../measure.ts'
import { serviceMemory } from '../memory.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const SESSIONS = 1000
const STEPS = 10
const LANES = 64
const ROUNDS = 3
const POLL_MS = 500

function inLanes<Item, Result>(items: Item[], task: (item: Item) => Promise<Result>) {
  const [waiting, results] = [items.values(), [] as Result[]]
  const lane = async () => {
    for (const item of waiting) results.push(await task(item))
  }
  return Promise.all(Array.from({ length: LANES }, lane)).then(() => results)
}

/** Starts a rerun of every session at once, and times them until the last has been read. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const gauge = { id: 'live-heap', name: join(import.meta.dirname, '../live-heap.ts') }
  const { stack, stop } = await startDrover(model.url, { patch: [{ insert: [gauge] }] })
  const { api } = stack

  async function finish({ id }: { id: string }): Promise<void> {
    for (; ; await sleep(POLL_MS)) {
      const { status, turns } = await api.ok('GET', `/v1/reruns/${id}`)
      if (status !== 'finished') continue
      if (turns[0].verdict === 'same' && turns[0].new.calls.length === STEPS) return
      throw new Error(`a rerun differs: ${JSON.stringify(turns)}`)
    }
  }

  async function liveMemory(): Promise<number> {
    let bytes = 0
    for (const { url } of stack.replicas)
      bytes += Number(/^live_bytes (\d+)/m.exec(await (await fetch(`${url}/metrics`)).text())![1])
    return bytes / 2 ** 20
  }

  try {
    const recording = performance.now()
    const runs = await inLanes(Array(SESSIONS).fill(`steps=${STEPS}`), (content) =>
      api.run(content, { agent: 'echo' }),
    )
    const value = (performance.now() - recording) / 1000
    const figures: Figure[] = [{ measure: 'Recording the sessions to rerun', value, unit: 's' }]
    for (let round = 1; round <= ROUNDS; round++) {
      let peak = 0
      using _ = setInterval(() => (peak = Math.max(peak, serviceMemory(stack))), 1000)
      const start = performance.now()
      const reruns = await inLanes(runs, ({ session }) =>
        api.ok('POST', `/v1/sessions/${session}/reruns`),
      )
      await inLanes(reruns, finish)
      const seconds = (performance.now() - start) / 1000
      const measure = `Rerun of ${SESSIONS} sessions of ${STEPS} steps, round ${round}`
      figures.push(
        { measure, value: seconds, unit: 's', target: '≤ 30' },
        { measure: `${measure}: peak resident memory`, value: peak, unit: 'MB' },
        { measure: `${measure}: live afterwards`, value: await liveMemory(), unit: 'MB' },
      )
    }
    return figures
  } finally {
    await stop()
    await model.stop()
  }
}
