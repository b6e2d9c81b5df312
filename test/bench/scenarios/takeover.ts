import { setTimeout as sleep } from 'node:timers/promises'
import type { ServiceName } from '@drover/contracts/ids'
import { obey, play } from '../../fixture/model.ts'
import { until } from '../../fixture/processes.ts'
import type { Server } from '../../fixture/servers.ts'
import { APART, startStack, TEST_TOOLS } from '../../fixture/stack.ts'

const TRIALS = Number(process.env.BENCH_TRIALS ?? 3)
const TURNS = 8
const STEP_MS = 30

/** With default settings: from a fault until every turn that it hit has gone on. The worst of the trials. */
export default async function () {
  const agent = { id: 'endless', name: 'drover-harness/agent', config: { maxSteps: 20_000, tools: { allow: ['echo'] } } }
  /** When each turn asked the model. */
  const asked = new Map<string, number[]>()
  const stack = await startStack({
    processes: APART,
    patch: [TEST_TOOLS, { insert: [agent] }],
    script(request) {
      stack.model.requests.length = 0
      const times = asked.get(request.prompt)
      times?.push(performance.now())
      return times ? { calls: [{ name: 'echo', arguments: { text: `${times.length}` } }], hold: sleep(STEP_MS) } : obey(request)
    },
  })
  const results: { measure: string; value: number; unit: string; target: string }[] = []
  let turns = 0

  async function record(measure: string, targetMs: number, trials: number, trial: () => Promise<number>) {
    let worst = 0
    for (let count = 0; count < trials; count++) worst = Math.max(worst, await trial())
    results.push({ measure, value: Math.round(worst), unit: 'ms', target: `≤ ${targetMs}` })
  }

  /** `strike` resolves with the time to count from. The figure is when the last turn's longest pause ended. */
  async function duringTurns(strike: () => Promise<number>): Promise<number> {
    const prompts = Array.from({ length: TURNS }, () => `turn ${++turns}`)
    for (const prompt of prompts) asked.set(prompt, [])
    const runs = await Promise.all(prompts.map((prompt) => stack.api.start(prompt, { agent: 'endless' })))
    const stepsSince = (time: number) => () => [...asked.values()].every((times) => (times.at(-5) ?? 0) > time)
    await until('the turns to be under way', stepsSince(0))
    const from = await strike()
    await until('the turns to go on', stepsSince(from))
    const resumed = [...asked.values()].map((times) => {
      const pauses = times.flatMap((time, index) => (time > from ? [{ time, ms: time - times[index - 1]! }] : []))
      return pauses.sort((a, b) => b.ms - a.ms)[0]!.time - from
    })
    asked.clear()
    await Promise.all(runs.map(({ id }) => stack.api.outcome(id)))
    return Math.max(...resumed)
  }

  async function lose(service: ServiceName, signal: NodeJS.Signals) {
    const victim = stack.replica(service)
    const ms = await duringTurns(async () => {
      await stack.start([service])
      victim.signal(signal)
      return performance.now()
    })
    await victim.kill()
    return ms
  }

  async function loseWorker(tool: 'effect' | 'idempotent_effect') {
    const text = `lost-${++turns}`
    const { id } = await stack.api.start(play([tool, { text, gate: text }]))
    await until('the effect', () => stack.effects().includes(text))
    const victim = stack.replica('tool-executor')
    await stack.start(['tool-executor'])
    const from = performance.now()
    await victim.kill()
    stack.open(text)
    const expected = tool === 'effect' ? 'TOOL_OUTCOME_UNKNOWN' : text
    if (!(await stack.api.outcome(id)).text.startsWith(expected)) throw new Error('the call had another result')
    return performance.now() - from
  }

  const outage = (server: Server, wipe = false) =>
    duringTurns(async () => {
      await server.stop()
      if (wipe) server.wipe()
      await sleep(2000)
      await server.start()
      return performance.now()
    })

  try {
    for (const service of ['agent-loop', 'llm-gateway', 'session-store'] as const) {
      await record(`Turns go on after kill -9 of ${service}`, 1000, TRIALS, () => lose(service, 'SIGKILL'))
      await record(`Turns go on after a freeze of ${service}`, 10_000, 1, () => lose(service, 'SIGSTOP'))
    }
    await record('Idempotent calls run again after kill -9 of their worker', 15_000, 1, () => loseWorker('idempotent_effect'))
    await record('TOOL_OUTCOME_UNKNOWN after kill -9 of a worker', 15_000, 1, () => loseWorker('effect'))
    const { nats, postgres } = stack.servers
    await record('Turns go on after NATS returns', 10_000, 1, () => outage(nats))
    await record('Turns go on after NATS returns, wiped', 10_000, 1, () => outage(nats, true))
    await record('Turns go on after PostgreSQL returns', 10_000, 1, () => outage(postgres))
    return results
  } finally {
    await stack.stop()
  }
}
