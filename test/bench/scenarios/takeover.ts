import { setTimeout as sleep } from 'node:timers/promises'
import type { ServiceName } from '@drover/contracts/ids'
import { obey, play, type Script } from '../../fixture/model.ts'
import { until } from '../../fixture/processes.ts'
import type { Server } from '../../fixture/servers.ts'
import { APART, type Stack, startStack, TEST_TOOLS } from '../../fixture/stack.ts'
import { type Figure, median } from '../measure.ts'

const KILLS = Number(process.env.BENCH_KILLS ?? 100)
const SERVICES = ['agent-loop', 'llm-gateway', 'session-store'] as const

/** Turns of one step keep the queues busy, and slow replies keep calls open for long enough to be pinged. */
const CALLERS = [
  { steps: 1, replyMs: 20 },
  { steps: 1, replyMs: 60 },
  { steps: 2, replyMs: 40 },
  { steps: 3, replyMs: 40 },
  { steps: 10, replyMs: 40 },
  { steps: 10, replyMs: 60 },
  { steps: 10, replyMs: 500 },
  { steps: 10, replyMs: 500 },
]

/** Callers that each run one turn after another, and the model that answers them. */
class Load {
  /** When each caller's turns have asked the model, since the last fault or the last resume. */
  #asked = CALLERS.map((): number[] => [])
  #fault = Promise.withResolvers<void>()
  #resume = Promise.withResolvers<void>()
  #faulted = false
  #stopped = false

  readonly script: Script = (request) => {
    const [, index] = /^caller (\d+)$/.exec(request.prompt) ?? []
    if (index === undefined) return obey(request)
    const { steps, replyMs } = CALLERS[+index]
    const count = this.#asked[+index].push(performance.now())
    // After a fault the model takes no time, and then holds each turn, which leaves the cores to the processes that start next.
    const hold =
      this.#faulted && count > 1
        ? this.#resume.promise
        : Promise.race([sleep(Math.random() * replyMs), this.#fault.promise])
    if (request.results.length + 1 >= steps) return { text: 'Done.', hold }
    return { calls: [{ name: 'echo', arguments: { text: `${request.results.length}` } }], hold }
  }

  async run(stack: Stack) {
    await Promise.all(
      CALLERS.map(async (_, index) => {
        while (!this.#stopped) {
          stack.model.requests.length = 0
          const { status, body } = await stack.api.send('POST', '/v1/runs', {
            content: `caller ${index}`,
            agent: 'echoing',
          })
          if (status === 503) await sleep(50)
          else if (body.reason !== 'completed')
            throw new Error(`a turn failed: ${JSON.stringify(body)}`)
        }
      }),
    )
  }

  /**
   * Strikes at a random moment, and gives the time from the end of `strike` until every caller has asked the model twice.
   * The first request may have been on its way already; the second has passed through every service.
   */
  async recovery(strike: () => unknown): Promise<number> {
    this.#reset(false)
    await until('the turns to be under way', () => this.#asked.every((times) => times.length > 0))
    await sleep(Math.random() * 300)
    await strike()
    const from = performance.now()
    this.#reset(true)
    await until('the turns to go on', () => this.#asked.every((times) => times.length > 1))
    return Math.max(...this.#asked.map((times) => times[1])) - from
  }

  stop() {
    this.#stopped = true
    this.#reset(false)
  }

  #reset(faulted: boolean) {
    this.#asked = CALLERS.map(() => [])
    this.#faulted = faulted
    if (faulted) return this.#fault.resolve()
    this.#resume.resolve()
    this.#fault = Promise.withResolvers()
    this.#resume = Promise.withResolvers()
  }
}

/** With default settings: from a fault until every turn has gone on. */
export default async function () {
  const agent = {
    id: 'echoing',
    name: 'drover-harness/agent',
    config: { tools: { allow: ['echo'] } },
  }
  const load = new Load()
  const stack = await startStack({
    processes: APART,
    patch: [TEST_TOOLS, { insert: [agent] }],
    script: load.script,
  })
  const figures: Figure[] = []
  const record = (measure: string, ms: number, targetMs?: number) =>
    figures.push({
      measure,
      value: Math.round(ms),
      unit: 'ms',
      target: targetMs ? `≤ ${targetMs}` : '',
    })

  /** Signals the oldest replica, once for each of `count` replacements. */
  async function lose(service: ServiceName, signal: NodeJS.Signals, count = 1) {
    await stack.start(...Array.from({ length: count }, () => [service]))
    const times: number[] = []
    while (times.length < count) {
      const victim = stack.replica(service)
      times.push(await load.recovery(() => victim.signal(signal)))
      await victim.kill()
    }
    return times
  }

  async function loseWorker(tool: 'effect' | 'idempotent_effect') {
    const { id } = await stack.api.start(play([tool, { text: tool, gate: tool }]))
    await until('the effect', () => stack.effects().includes(tool))
    const victim = stack.replica('tool-executor')
    await stack.start(['tool-executor'])
    const from = performance.now()
    await victim.kill()
    stack.open(tool)
    const expected = tool === 'effect' ? 'TOOL_OUTCOME_UNKNOWN' : tool
    if (!(await stack.api.outcome(id)).text.startsWith(expected))
      throw new Error('the call had another result')
    return performance.now() - from
  }

  const outage = (server: Server, wipe = false) =>
    load.recovery(async () => {
      await server.stop()
      if (wipe) server.wipe()
      await sleep(2000)
      await server.start()
    })

  async function measure() {
    await load.recovery(() => sleep(1000))
    for (const service of SERVICES) {
      const times: number[] = []
      // Two processes start in the time of one.
      while (times.length < KILLS)
        times.push(...(await lose(service, 'SIGKILL', Math.min(2, KILLS - times.length))))
      record(`Turns go on after kill -9 of ${service}, worst of ${KILLS}`, Math.max(...times), 300)
      record(`Turns go on after kill -9 of ${service}, median`, median(times))
    }
    for (const service of SERVICES)
      record(
        `Turns go on after a freeze of ${service}`,
        (await lose(service, 'SIGSTOP'))[0],
        10_000,
      )
    record(
      'Idempotent calls run again after kill -9 of their worker',
      await loseWorker('idempotent_effect'),
      15_000,
    )
    record('TOOL_OUTCOME_UNKNOWN after kill -9 of a worker', await loseWorker('effect'), 15_000)
    const { nats, postgres } = stack.servers
    record('Turns go on after NATS returns', await outage(nats), 10_000)
    record('Turns go on after NATS returns, wiped', await outage(nats, true), 10_000)
    record('Turns go on after PostgreSQL returns', await outage(postgres), 10_000)
  }

  try {
    await Promise.all([load.run(stack), measure().finally(() => load.stop())])
    return figures
  } finally {
    await stack.stop()
  }
}
