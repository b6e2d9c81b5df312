import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { bash, type Call, type Caller } from './caller.ts'
import { until } from './kubernetes.ts'

const AGENTS = 6
const TURNS_PER_SESSION = 8
const PLAIN_CALLERS = 3
const UNKNOWN = 'TOOL_OUTCOME_UNKNOWN'

const scriptOf = (turn: number) => `echo ${turn}\nsleep 0.5\n`

/** Writes a program, runs it, and has an effect outside. A repeat of either of the last two shows. */
function codingTurn(session: string, turn: number): Call[] {
  return [
    ['write', { file_path: `src/${turn}.sh`, content: scriptOf(turn) }],
    bash(`sh src/${turn}.sh >> ledger`),
    ['record', { id: `${session}/${turn}` }],
  ]
}

/** Agents that run coding turns without a pause, and callers that make plain calls. */
export class Load {
  readonly #caller: Caller
  /** How many turns each session has finished. */
  readonly #turns = new Map<string, number>()
  readonly #byAgent = Array<number>(AGENTS).fill(0)
  #stopped = false

  private constructor(caller: Caller) {
    this.#caller = caller
  }

  /**
   * Runs `disrupt` under load, and then checks every turn, effect and file. Resolves with the calls
   * that failed meanwhile, and with how many outcomes the model was told are unknown.
   */
  static async during(caller: Caller, disrupt: (load: Load) => Promise<void>) {
    const load = new Load(caller)
    const before = { calls: caller.calls, failures: caller.failures.length }
    async function conduct(): Promise<void> {
      await load.progress()
      await disrupt(load)
      await load.progress()
    }
    await Promise.all([
      conduct().finally(() => (load.#stopped = true)),
      ...load.#byAgent.map((_, agent) => load.#code(agent)),
      ...Array.from({ length: PLAIN_CALLERS }, () => load.#callPlainly()),
    ])
    const [calls, failures] = [caller.calls - before.calls, caller.failures.slice(before.failures)]
    const { turns, workers, unknown } = await load.#check()
    console.log(
      `  ${turns} turns on ${workers} workers, none lost or repeated, and their files whole. ` +
        `${unknown} unknown outcomes. ${failures.length} of ${calls} HTTP calls failed`,
    )
    return { failures, unknown }
  }

  /** Resolves once every agent has finished another turn. */
  async progress(): Promise<void> {
    const before = [...this.#byAgent]
    await until('each agent to finish a turn', async () =>
      this.#byAgent.every((turns, agent) => turns > before[agent]!),
    )
  }

  async #code(agent: number): Promise<void> {
    while (!this.#stopped) {
      const session = randomUUID()
      for (let turn = 1; turn <= TURNS_PER_SESSION && !this.#stopped; turn++) {
        await this.#caller.run(session, ...codingTurn(session, turn))
        this.#turns.set(session, turn)
        this.#byAgent[agent]!++
      }
    }
  }

  async #callPlainly(): Promise<void> {
    for (; !this.#stopped; await sleep(200)) {
      await this.#caller.attempt('POST', '/v1/sessions', {})
      await this.#caller.attempt('GET', '/v1/sessions?limit=1')
    }
  }

  async #check() {
    const effects = Map.groupBy(await this.#caller.effects(), ({ id }) => id)
    const workers = new Set<string>()
    let [turns, unknown] = [0, 0]
    for (const [session, count] of this.#turns) {
      const events = await this.#caller.events(session)
      const dataOf = (type: string) => events.flatMap((e) => (e.type === type ? e.data : []))
      const results = dataOf('tool/result')
      assert.equal(dataOf('turn/end').length, count, `the turns of ${session}`)
      assert.equal(results.length, count * 3, `the results of ${session}`)
      assert.deepEqual(
        results.filter(({ isError, code }) => isError && code !== UNKNOWN),
        [],
      )

      const ledger = (await this.#caller.file(session, 'ledger')).split('\n')
      const checks = Array.from({ length: count }, async (_, index) => {
        const [turn, id] = [index + 1, `${session}/${index + 1}`]
        const [, ran, recorded] = results.slice(index * 3)
        assertOnce(ledger.filter((line) => line === `${turn}`).length, ran, `the command of ${id}`)
        assertOnce(effects.get(id)?.length ?? 0, recorded, `the effect of ${id}`)
        assert.equal(await this.#caller.file(session, `src/${turn}.sh`), scriptOf(turn))
      })
      await Promise.all(checks)
      for (const { worker } of dataOf('tool/start')) workers.add(worker)
      turns += count
      unknown += results.filter(({ isError }) => isError).length
    }
    assert.ok(workers.size > 1, 'the turns ran on several workers')
    return { turns, workers: workers.size, unknown }
  }
}

/** A call happens once. If the model was told that its outcome is unknown, it may not have. */
function assertOnce(times: number, { code }, what: string): void {
  assert.ok(times === 1 || (times === 0 && code === UNKNOWN), `${what} happened ${times} times`)
}
