import { setTimeout as sleep } from 'node:timers/promises'
import { NatsClient } from '../fixture/nats.ts'
import { Callers } from './callers.ts'
import { type Deployment, deploy } from './deployment.ts'
import { type Fault, faultsOf } from './faults.ts'
import { megabytesOf } from './memory.ts'
import { Random } from './random.ts'
import { startSchedules } from './schedules.ts'
import { judge, keepEvidence } from './verdict.ts'

export interface ChaosOptions {
  turns: number
  faults: number
  seed: number
  /** Turns in flight at most. */
  lanes: number
  cluster?: boolean
  together?: boolean
  /** Makes every third fault a failover that loses commits. Turns must then only end. */
  lossy?: boolean
  /** Only the faults whose names match. */
  only?: RegExp
  /** Spreads the run over this long, replaces no process, and reports memory on the way. */
  soakMs?: number
  /** The longest that a freeze or an outage lasts. */
  longestMs?: number
  patch?: object[]
  say?(line: string): void
}

export interface ChaosReport {
  /** Empty if all is well. */
  failures: string[]
  inflicted: string[]
  outcomes: number
  effects: number
  /** How many calls changed files. */
  commands: number
  /** How many runs the schedules started, and how many calls slept. */
  timers: { runs: number; sleeps: number }
  /** How often each code stands on a result or a failed attempt. */
  codes: Record<string, number>
}

/** Faults that wait on a timer overlap, up to this many. */
const OVERLAP = 4
const GAP_MS = 500
/** With no turn finishing for this long, the open ones are stuck. */
const STUCK_MS = 90_000

async function torment(
  deployment: Deployment,
  bus: NatsClient,
  callers: Callers,
  options: ChaosOptions,
): Promise<ChaosReport> {
  const { turns, faults, lanes, only, soakMs, longestMs = Infinity } = options
  const { stack } = deployment
  const random = new Random(options.seed)
  const { safe = [], lossy = [] } = Object.groupBy(
    faultsOf(deployment, new Random(~options.seed), longestMs).filter(
      ({ name, restarts }) => (only?.test(name) ?? true) && !(soakMs && restarts),
    ),
    (fault) => (fault.lossy ? 'lossy' : 'safe'),
  )
  const losses = options.lossy ? lossy : []
  const kinds = safe.length > 0 ? safe : losses
  if (faults > 0 && kinds.length === 0) throw new Error(`no fault matches ${only}`)
  // A failover that loses commits may lose or repeat a firing.
  const schedules = options.lossy ? [] : await startSchedules(callers)
  const startedAt = Date.now()
  const timeline: string[] = []
  const say = (text: string) => {
    timeline.push(`${new Date().toISOString()} ${text}`)
    options.say?.(`${((Date.now() - startedAt) / 1000).toFixed(1).padStart(7)} s  ${text}`)
  }

  const [failures, inflicted, broken]: [string[], string[], Set<object>] = [[], [], new Set()]
  let progress = { count: 0, at: Date.now() }
  /** False if nothing has moved for too long. */
  async function reach(condition: () => unknown): Promise<boolean> {
    while (!condition()) {
      const count = callers.outcomes.length + inflicted.length
      if (count > progress.count) progress = { count, at: Date.now() }
      if (Date.now() - progress.at > STUCK_MS) return false
      await sleep(20)
    }
    return true
  }

  function inflict(fault: Fault, target: object) {
    broken.add(target)
    inflicted.push(fault.name)
    say(
      `fault ${inflicted.length}: ${fault.name}  (${callers.outcomes.length} turns done, ${callers.open.size} open)`,
    )
    fault
      .inflict(target)
      .catch((error: Error) => failures.push(`${fault.name}: ${error.message}`))
      .finally(() => broken.delete(target))
  }

  const sampleMemory = () => {
    const live = stack.replicas.filter(({ alive }) => alive)
    say(
      `memory, MB: ${live
        .map((replica) => `${replica.services.join('+')} ${megabytesOf(replica)}`)
        .sort()
        .join(', ')}`,
    )
  }
  const sampling = soakMs ? setInterval(sampleMemory, soakMs / 20).unref() : undefined

  // Each round starts its share of the turns, and then has its fault while they run.
  const rounds = soakMs ? Math.max(faults, Math.ceil(soakMs / 1000)) : Math.max(faults, 1)
  let [started, deck]: [number, Fault[]] = [0, []]
  for (let round = 1; round <= rounds && failures.length === 0; round++) {
    const due = inflicted.length < Math.floor((faults * round) / rounds)
    if (due && deck.length === 0) deck = random.shuffled(kinds)
    const fault = due ? (inflicted.length % 3 === 1 && losses[0]) || deck.pop() : undefined
    const intact = () => fault?.targets.filter((target) => !broken.has(target)) ?? []
    if (fault && !(await reach(() => broken.size < OVERLAP && intact().length > 0))) break
    while (started < (turns * round) / rounds && (await reach(() => callers.open.size < lanes)))
      void callers.turn(++started)
    await sleep(random.between(20, 300))
    if (fault) inflict(fault, random.pick(intact()))
    await sleep(soakMs ? Math.max(0, startedAt + (soakMs * round) / rounds - Date.now()) : GAP_MS)
  }
  if (!(await reach(() => broken.size === 0 && callers.open.size === 0)))
    failures.push(
      `stuck: ${
        [...callers.open]
          .slice(0, 10)
          .map(([id, how]) => `${id} (${how})`)
          .join(', ') || 'no turn, but a fault was never undone'
      }`,
    )
  clearInterval(sampling)
  say(`faults have stopped: ${callers.outcomes.length} turns done, ${callers.open.size} open`)

  for (const { alive, services, child, output } of stack.replicas) {
    if (!alive && child.exitCode)
      failures.push(`${services} crashed with ${child.exitCode}:\n${output.slice(-2000)}`)
  }
  // One turn in thirteen is cancelled, two only change files, and a lost worker may take a turn's one sure effect with it.
  // A lossy failover also erases turns that their callers have seen end.
  const least = Math.floor((options.lossy ? 0.1 : 0.75) * turns)
  const minimum = { turns: least, effects: Math.floor(0.85 * least) }
  const giveUp = setTimeout(() => callers.stop(), 3 * STUCK_MS)
  const { logs, violations } = await judge(
    deployment,
    callers,
    bus,
    schedules,
    minimum,
    Date.now() + (failures.length > 0 ? 0 : STUCK_MS),
  ).finally(() => clearTimeout(giveUp))
  failures.push(
    ...callers.problems,
    ...violations.map(
      ({ invariant, session, message }) => `${invariant}: ${session ?? 'in all'}: ${message}`,
    ),
  )
  if (failures.length > 0) {
    const named = [...new Set(failures.join().match(/session-\d+/g))].slice(0, 50)
    const lines = (items: readonly unknown[] = []) =>
      items.map((item) => JSON.stringify(item)).join('\n')
    const texts = Object.fromEntries(
      named.map((session) => [`${session}.jsonl`, lines(logs.get(session))]),
    )
    const dir = await keepEvidence(deployment, bus, {
      ...texts,
      'faults.txt': timeline.join('\n'),
      'failures.txt': failures.join('\n'),
    })
    failures.unshift(
      `The faults, the logs of these sessions and of every process, and all pending work are in ${dir}`,
    )
  }
  const codes: Record<string, number> = {}
  const events = [...logs.values()].flat()
  for (const { type, data } of events) {
    const code =
      type === 'assistant/attempt' ? data.error.code : type === 'tool/result' && data.code
    if (code) codes[code] = (codes[code] ?? 0) + 1
  }
  return {
    failures,
    inflicted,
    outcomes: callers.outcomes.length,
    effects: stack.effects().length,
    commands: events.filter(({ type, data }) => type === 'tool/call' && data.name === 'bash')
      .length,
    timers: {
      runs: events.filter(
        ({ type, data }) =>
          type === 'inbox/added' && schedules.some(({ id }) => id === data.content),
      ).length,
      sleeps: events.filter(({ type, data }) => type === 'tool/parked' && data.kind === 'sleep')
        .length,
    },
    codes,
  }
}

/** Runs turns on a deployment of its own while it breaks that deployment, and then checks every invariant. */
export async function chaos(options: ChaosOptions): Promise<ChaosReport> {
  const deployment = await deploy(options)
  const bus = await NatsClient.connect(deployment.natsUrl)
  const apis = deployment.stack.replicas.flatMap(({ services, url }) =>
    services.includes('api') ? url : [],
  )
  const callers = new Callers(apis, bus, options.seed, options.lossy)
  try {
    return await torment(deployment, bus, callers, options)
  } finally {
    callers.stop()
    await bus.nc.close()
    await deployment.stop()
  }
}
