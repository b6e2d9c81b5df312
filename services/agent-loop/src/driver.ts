import { DroverError } from '@drover/contracts/errors'
import type { ModelFailure, ModelReply } from '@drover/contracts/llm'
import type { CatalogTool } from '@drover/contracts/tools'
import type { HeldSession } from '@drover/plugin/factory'
import type { Ending } from '@drover/plugin/turn'
import { NO_USAGE } from '@drover/session/usage'
import { Compactor } from './compactor.ts'
import { type Decision, decide } from './decide.ts'
import { Draft } from './draft.ts'
import { closeStep, dropPrompts, endTurn } from './endings.ts'
import { type Attempt, awaits, enter, isSpent, recordReply } from './steps.ts'
import type { TurnHooks } from './turn-hooks.ts'

/** A session that has waited this long is let go. Its next event, or its alarm, brings it back. */
const LINGER_MS = 30_000
/** A request that has outlived this many loops or gateways is what kills them. */
const MAX_INTERRUPTIONS = 25

const TAKEN_OVER: ModelFailure = {
  code: 'INTERRUPTED',
  message: 'the loop that made the request was lost',
  retryable: true,
}

type Of<Kind extends Decision['kind']> = Extract<Decision, { kind: Kind }>

/** The shell around `decide`: it folds, decides, and performs the decision, until the session can be let go. */
export class Driver {
  readonly #session: HeldSession
  readonly #hooks: TurnHooks
  readonly #draft: Draft
  #tools: readonly CatalogTool[] = []
  /** The model's latest answer. It outlives a conflict, until the log no longer waits for it. */
  #answer: { attempt: Attempt; reply: ModelReply } | undefined

  constructor(session: HeldSession, hooks: TurnHooks) {
    this.#session = session
    this.#hooks = hooks
    this.#draft = new Draft(session)
  }

  async run(): Promise<void> {
    const session = this.#session
    const draft = this.#draft
    await draft.refresh()
    if (session.held) await this.#inherit()
    while (session.held) {
      session.waitsFor = undefined
      if (session.hasNews && draft.staged.length === 0) {
        await draft.refresh()
        if (!session.held) return
      }
      if (this.#answer && awaits(draft.state, this.#answer.attempt))
        await this.#record(this.#answer.attempt, this.#answer.reply)
      const decision = decide(draft.state, {
        now: Date.now(),
        tools: this.#tools,
        maxParallel: session.agent.maxParallelToolCalls,
        budget: session.agent.budget,
      })
      if (decision.kind === 'append') draft.stage(decision.events)
      else if (decision.kind === 'stop') await this.#stop(decision)
      else if (decision.kind === 'rest') await draft.commit({ kind: 'rest' })
      else if (session.draining) await draft.commit({ kind: 'handover' })
      else if (decision.kind === 'step') await this.#step(decision)
      else if (decision.kind === 'request') await this.#request(decision)
      else if (decision.kind === 'compact') await this.#compact()
      else await this.#wait(decision)
    }
  }

  /** Picks up a step that another loop began. */
  async #inherit(): Promise<void> {
    const { turn } = this.#draft.state
    if (!turn?.step) return
    const { number: step, reply, retryAt, failures } = turn.step
    if (reply) return this.#offer(await this.#session.tools())
    if (retryAt !== undefined) return
    // Its attempt may still be under way. Failing that one keeps its text apart from the next one's.
    this.#answer = {
      attempt: { turn: turn.number, step, attempt: failures.length + 1 },
      reply: { text: '', toolCalls: [], usage: NO_USAGE, failure: TAKEN_OVER },
    }
  }

  /** Hooks may act on what they see, so a reply is committed before any of them sees it. */
  async #settled(hook: 'agent/pre-step' | 'agent/turn-stopping'): Promise<boolean> {
    return (
      !(
        this.#draft.staged.some(({ type }) => type === 'assistant/message') && this.#hooks.has(hook)
      ) || this.#draft.commit()
    )
  }

  async #step({ turn, step, claim }: Of<'step'>): Promise<void> {
    const draft = this.#draft
    if (!(await this.#settled('agent/pre-step'))) return
    const { verdict, events } = await this.#hooks.preStep(draft.state, turn, step, claim)
    draft.stage(events)
    if (verdict.kind === 'enter') {
      if (verdict.messages.length > 0 || turn.step?.reply?.calls.length)
        return draft.stage([
          { type: 'step/start', data: { step } },
          ...enter(claim, verdict.messages),
        ])
      // A hook removed the steer that this step was for, so the model has nothing to answer and its last reply stands.
      if (step > 1) return draft.stage(enter(claim, []))
    }
    if (verdict.kind !== 'stop') {
      draft.stage(enter(claim, []))
      return this.#end({
        reason: 'blocked',
        error: {
          code: 'BLOCKED',
          message: verdict.kind === 'reject' ? verdict.reason : 'a hook removed all of the input',
        },
      })
    }
    // Later input waits for the next turn. That of the first step would only open this one again.
    if (step === 1) draft.stage(enter(claim, verdict.reason === 'error' ? [] : claim))
    this.#end(verdict)
  }

  async #request({ turn, step, attempt: number }: Of<'request'>): Promise<void> {
    const session = this.#session
    const draft = this.#draft
    const attempt = { turn: turn.number, step: step.number, attempt: number }
    // This waits for a gateway and for the tools' catalog, and a cancel must not wait with it.
    const preparing = this.#hooks.request(draft.state, turn, attempt)
    let prepared = await Promise.race([preparing, session.changed()])
    while (typeof prepared === 'boolean') {
      if (!session.hasNews || !(await draft.refresh())) return
      prepared = await Promise.race([preparing, session.changed()])
    }
    if ('error' in prepared) return this.#end({ reason: 'error', error: prepared.error })
    draft.stage(prepared.events)
    this.#offer(prepared.catalog)
    const isCompacted = step.compactedAt === step.failures.length && !draft.state.compact
    if (!isCompacted && !(await this.#compact())) return
    if (!(await draft.commit())) return

    const isAwaited = (): boolean =>
      session.held && !draft.state.cancel && awaits(draft.state, attempt)
    this.#answer = { attempt, reply: await draft.follow(session.callModel(attempt), isAwaited) }
  }

  /** True if the history is as it was, and the request that was prepared for it can be made. */
  async #compact(): Promise<boolean> {
    const outcome = await new Compactor(this.#session, this.#draft).run(this.#hooks)
    if (typeof outcome !== 'string') this.#end({ reason: 'error', error: outcome })
    return outcome === 'kept'
  }

  async #record(attempt: Attempt, reply: ModelReply): Promise<void> {
    const draft = this.#draft
    const { turn, cancel } = draft.state
    const error = reply.failure
    if (!error || cancel || !turn?.step)
      return draft.stage(recordReply(draft.state, attempt, reply))

    const interruptions = turn.step.failures.filter(({ code }) => code === 'INTERRUPTED').length
    const { recovery, events, hookError } =
      error.code === 'INTERRUPTED'
        ? {
            recovery:
              interruptions < MAX_INTERRUPTIONS
                ? { kind: 'retry' as const, delayMs: undefined }
                : { kind: 'fail' as const },
            events: [],
            hookError: undefined,
          }
        : await this.#hooks.requestError(draft.state, turn, attempt, error)
    const retryAt =
      recovery.kind === 'retry' && recovery.delayMs
        ? Math.round(Date.now() + recovery.delayMs)
        : undefined
    const usage = isSpent(reply.usage) ? reply.usage : undefined
    draft.stage([
      { type: 'assistant/attempt', data: { attempt: attempt.attempt, error, retryAt, usage } },
      ...events,
    ])
    // The provider's failure comes first, since that is what the caller can act on.
    const message = hookError
      ? `${error.message} (a hook then failed: ${hookError.message})`
      : error.message
    if (recovery.kind === 'fail')
      this.#end({ reason: 'error', error: { code: error.code, message } })
  }

  async #stop({ turn, ending }: Of<'stop'>): Promise<void> {
    if (!(await this.#settled('agent/turn-stopping'))) return
    const stopping = await this.#hooks.turnStopping(this.#draft.state, turn, ending)
    this.#draft.stage(stopping.events)
    if (!this.#draft.state.inbox.some(({ mode }) => mode === 'steer'))
      this.#end(stopping.ending, stopping.outputs)
  }

  async #wait({ until }: Of<'wait'>): Promise<void> {
    const session = this.#session
    if (!(await this.#draft.commit()) || session.draining || !session.held) return
    const ms = until === undefined ? LINGER_MS : until - Date.now()
    const waitsFor = until === undefined ? undefined : { kind: 'retry' as const }
    session.waitsFor = waitsFor
    if (ms > LINGER_MS || (!(await session.changed(ms)) && until === undefined))
      await this.#draft.commit({ kind: 'rest', wakeAt: until, waitsFor })
  }

  #end(ending: Ending, outputs?: ReadonlyMap<string, unknown>): void {
    const draft = this.#draft
    draft.stage(dropPrompts(draft.state))
    const { turn } = draft.state
    if (!turn) throw new DroverError('INTERNAL', 'there is no turn to end')
    draft.stage([
      ...closeStep(turn, 'CANCELLED', 'The turn ended before this call finished.'),
      ...endTurn(turn, ending, outputs),
    ])
  }

  /** Only what the model was offered may be called. */
  #offer(catalog: readonly CatalogTool[]): void {
    const offered = this.#draft.state.header?.tools ?? []
    const all =
      offered.length === catalog.length &&
      offered.every(({ name }, index) => name === catalog[index]?.name)
    this.#tools = all
      ? catalog
      : catalog.filter((tool) => offered.some(({ name }) => name === tool.name))
  }
}
