import { Api } from '../../fixture/api.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const LANES = 64
const PLACES = 100

/** One tenant takes every place, with turns of half a second, and has a backlog. Another then asks for a turn, ten times. */
export default async function (backlog = 10_000) {
  const model = await startBenchModel()
  const { stack, stop } = await startDrover(model.url, {
    patch: [{ id: 'admission', config: { maxRunning: PLACES } }],
  })
  const { api } = stack

  async function queued(): Promise<number> {
    const metrics = await (await fetch(`${stack.replica('session-store').url}/metrics`)).text()
    return Number(/^drover_sessions\{state="queued"\} (\d+)/m.exec(metrics)?.[1])
  }

  async function fill(): Promise<void> {
    for (
      let missing = backlog - (await queued()), rounds = 0;
      missing > 0;
      missing = backlog - (await queued())
    ) {
      if (++rounds > 20) throw new Error('the backlog drains as fast as it is filled')
      const lane = async () => {
        while (missing-- > -PLACES) await api.start('steps=0 ttft=500', { agent: 'echo' })
      }
      await Promise.all(Array.from({ length: LANES }, lane))
    }
  }

  try {
    const small = new Api(
      api.url,
      (await api.ok('POST', '/v1/keys', { name: 'bench', tenant: 'small' })).key,
    )
    const waits: number[] = []
    while (waits.length < 10) {
      await fill()
      const asked = Date.now()
      const { session } = await small.run('steps=0', { agent: 'echo' })
      waits.push(Date.parse((await small.event(session, 'turn/start')).time) - asked)
    }
    const measure = `A small tenant's turn starts behind ${backlog.toLocaleString('en')} queued requests (worst of 10)`
    return [{ measure, value: Math.max(...waits), unit: 'ms', target: '≤ 1,000' }]
  } finally {
    await stop()
    await model.stop()
  }
}
