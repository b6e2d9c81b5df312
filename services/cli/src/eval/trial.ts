import { setTimeout as sleep } from 'node:timers/promises'
import { ApiError, type Drover, type RerunHandle } from '@drover/client'
import { DroverError } from '@drover/contracts/errors'
import type { CommandRequest, CommandResult, Rerun, TurnReport } from '@drover/contracts/reruns'
import { addUsage } from '@drover/session/usage'
import { checksFor, type Judge, type Outcome, runChecks } from './checks.ts'
import { askJudge, type Question } from './judge.ts'
import type { TurnResult } from './results.ts'
import type { Meter } from './spending.ts'
import type { Check } from './suite.ts'

/** What all the sessions of an eval are tried with. */
export interface Setting {
  drover: Drover
  agent?: string
  repeat: number
  checks: readonly Check[]
  /** The agent that judges rubrics. */
  judge: string
  /** Aborts when the eval must stop. */
  signal: AbortSignal
  /** Throws if nothing more may be spent. */
  assertMaySpend(): void
}

/** A command that cannot run, as on an export, must not cost the turn its other checks. */
function asRefusal(error: unknown): CommandResult {
  if (error instanceof ApiError && [404, 409].includes(error.status))
    return { exitCode: null, output: error.message }
  throw error
}

/** Reruns one session as often as asked, and checks each turn. */
export class Trial {
  readonly #setting: Setting
  readonly #session: string
  readonly #key: string
  readonly #meter: Meter

  /** A trial with the `key` of one that was stopped finds its reruns, and does not pay again. */
  constructor(setting: Setting, session: string, key: string, meter: Meter) {
    this.#setting = setting
    this.#session = session
    this.#key = key
    this.#meter = meter
  }

  async run(): Promise<TurnResult[]> {
    const { drover, agent, repeat, assertMaySpend } = this.#setting
    const results = new Map<number, TurnResult>()
    for (let tries = 0, done = 0; done < repeat; tries++) {
      assertMaySpend()
      const idempotencyKey = `${this.#key}-${tries}`
      const handle = await drover.session(this.#session).rerun({ agent, idempotencyKey })
      const rerun = await this.#follow(handle)
      // An earlier stop cancelled it. It has been counted, and the next one takes its place.
      if (rerun.cancelled && rerun.turns.some(({ verdict }) => !verdict)) continue
      await this.#check(handle, rerun, results)
      done++
    }
    return [...results.values()]
  }

  /** Waits for a rerun and counts its cost. It is cancelled if the eval must stop. */
  async #follow(handle: RerunHandle): Promise<Rerun> {
    const before = this.#meter.usage
    for (let ms = 20; ; ms = Math.min(1.2 * ms, 500)) {
      await sleep(ms)
      const rerun = await handle.get()
      this.#meter.usage = addUsage(before, rerun.usage)
      if (rerun.status === 'finished') return rerun
      try {
        this.#setting.assertMaySpend()
      } catch (stop) {
        await handle.cancel()
        throw stop
      }
    }
  }

  async #check(
    handle: RerunHandle,
    { id, turns }: Rerun,
    results: Map<number, TurnResult>,
  ): Promise<void> {
    const { signal } = this.#setting
    for (const { turn, verdict, session, diverged, prompt = '', old, new: now } of turns) {
      if (!verdict || !old || !now)
        throw new DroverError('CONFLICT', `the rerun ${id} ended without playing turn ${turn}`)
      // It was cancelled before the model was asked, so there is nothing to check.
      if (verdict === 'same' && now.reason === 'cancelled' && now.steps === 0) continue
      const checks = checksFor(this.#setting.checks, { turn, prompt, old })
      const judge: Judge = (rubric, play) => this.#judge({ rubric, prompt }, play)
      const result = results.get(turn) ?? {
        turn,
        prompt,
        old: { ...old, checks: await runChecks(checks, old, { judge }) },
        new: [],
      }
      const run = (request: CommandRequest) =>
        handle.command(turn, request, { signal }).catch(asRefusal)
      const checked = await runChecks(checks, now, { judge, run })
      result.new.push({ rerun: id, session, verdict, diverged, ...now, checks: checked })
      results.set(turn, result)
    }
  }

  async #judge(question: Question, play: TurnReport): Promise<Outcome> {
    const { drover, judge, assertMaySpend } = this.#setting
    assertMaySpend()
    const { outcome, usage } = await askJudge(drover, judge, question, play)
    this.#meter.usage = addUsage(this.#meter.usage, usage)
    return outcome
  }
}
