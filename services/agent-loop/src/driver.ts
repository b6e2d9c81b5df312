import { DroverError } from '@drover/contracts/errors'
import type { ModelFailure, ModelReply, RequestHeader } from '@drover/contracts/llm'
import type { CatalogTool } from '@drover/contracts/tools'
import type { Ending, HeldSession } from '@drover/plugin'
import { NO_USAGE } from '@drover/session/usage'
import { Compactor } from './compactor.ts'
import { type Circumstances, type Decision, decide } from './decide.ts'
import { Draft } from './draft.ts'
import { closeStep, dropPluginSteers, endTurn } from './endings.ts'
import { nextStepOf } from './next-step.ts'
import { type Attempt, awaits, enter, recordReply, usedTokens } from './steps.ts'
import type { TurnHooks } from './turn-hooks.ts'

/** A session that waits this long is released. Its next event or its alarm wakes it again. */
const LINGER_MS = 30_000
/** A program often answers a call of its own tool this soon. Staying saves loading the turn again. */
const CALLER_MS = 50
/** Retry limit. It stops a request that crashes its loop or gateway from being retried for ever. */
const MAX_INTERRUPTIONS = 25

const TAKEN_OVER: ModelFailure = {
  code: 'INTERRUPTED',
  message: 'the loop that made the request was lost',
  retryable: true,
}

type Of<Kind extends Decision['kind']> = Extract<Decision, { kind: Kind }>
type StepId = Pick<Attempt, 'turn' | 'step'>

/**
 * Runs one session: it reads new events, calls `decide`, and carries out the decision, until the
 * session is released. Events are staged in a `Draft`, and committed before any effect needs them.
 */
export class Driver {
  readonly #session: HeldSession
  readonly #hooks: TurnHooks
  readonly #draft: Draft
  /** The tools that the model was offered in the open step. */
  #tools: readonly CatalogTool[] = []
  /** What `#tools` was computed from. It rarely changes between steps. */
  #offered: { header?: RequestHeader; catalog: readonly CatalogTool[] } | undefined
  /** The step that `#tools` is for. */
  #offeredIn: StepId | undefined
  /** The model's latest reply. It is kept so that it can be staged again after a write conflict. */
  #answer: { attempt: Attempt; reply: ModelReply } | undefined
  /** The step that the store was asked to start. Unset once this loop has taken it up. */
  #ordered: number | undefined

  constructor(session: HeldSession, hooks: TurnHooks) {
    this.#session = session
    this.#hooks = hooks
    this.#draft = new Draft(session)
  }

  async run(): Promise<void> {
    const session = this.#session
    const draft = this.#draft
    await draft.refresh()
    if (session.held) await this.#resumeStep()
    while (session.held) {
      session.waitsFor = undefined
      if (session.hasNews && draft.staged.length === 0) {
        await draft.refresh()
        if (!session.held) return
      }
      const { turn } = draft.state
      const isStartedByStore = this.#ordered !== undefined && turn?.step?.number === this.#ordered
      if (isStartedByStore || !turn?.step || turn.step.ended) this.#ordered = undefined
      if (session.refreshAgent && (isStartedByStore || (turn?.step?.ended ?? true)))
        await session.refreshAgent(turn?.agentVersion)
      // This loop holds the session only from its first commit. Until then another can add a reply.
      if (turn?.step?.reply && !this.#hasToolsFor(turn.number, turn.step.number))
        await this.#resumeStep()
      if (this.#answer && awaits(draft.state, this.#answer.attempt))
        await this.#record(this.#answer.attempt, this.#answer.reply)
      const circumstances = {
        now: Date.now(),
        tools: this.#tools,
        agentVersion: session.agent.stored?.version,
        ...this.#hooks.callLimits(draft.state),
      }
      const decision = decide(draft.state, circumstances)
      if (decision.kind === 'append') draft.stage(decision.events)
      else if (decision.kind === 'stop') await this.#stop(decision)
      else if (decision.kind === 'rest') await this.#rest()
      // The next loop would have to log a started step's request as lost.
      else if (session.draining && !isStartedByStore) await draft.commit({ kind: 'handover' })
      else if (decision.kind === 'step') await this.#step(decision)
      else if (decision.kind === 'request') await this.#request(decision)
      else if (decision.kind === 'compact') await this.#compact()
      else await this.#wait(decision, circumstances)
    }
  }

  /** Prepares to continue a step that another loop started, if there is one. */
  async #resumeStep(): Promise<void> {
    const { turn } = this.#draft.state
    if (!turn?.step) return
    await this.#session.refreshAgent?.(turn.agentVersion)
    const { number: step, reply, retryAt, failures } = turn.step
    if (reply) return this.#offer(await this.#session.tools(turn), { turn: turn.number, step })
    if (retryAt !== undefined) return
    // The other loop's request may still be streaming. Logging it as failed gives the next request
    // a new attempt number, so that clients do not mix the text of the two.
    this.#answer = {
      attempt: { turn: turn.number, step, attempt: failures.length + 1 },
      reply: { text: '', toolCalls: [], usage: NO_USAGE, failure: TAKEN_OVER },
    }
  }

  #hasToolsFor(turn: number, step: number): boolean {
    return this.#offeredIn?.turn === turn && this.#offeredIn.step === step
  }

  /** A listener may act on a reply that it sees, so a staged reply is committed before it runs. */
  #hasStagedReply(): boolean {
    return this.#draft.staged.some(({ type }) => type === 'assistant/message')
  }

  async #step({ turn, step, input }: Of<'step'>): Promise<void> {
    const draft = this.#draft
    if (this.#hasStagedReply() && this.#hooks.hasPreStep() && !(await draft.commit())) return
    const { verdict, events } = await this.#hooks.preStep(draft.state, turn, step, input)
    draft.stage(events)
    if (verdict.kind === 'enter') {
      if (verdict.messages.length > 0 || turn.step?.reply?.calls.length)
        return draft.stage([
          { type: 'step/start', data: { step } },
          ...enter(input, verdict.messages),
        ])
      // A hook removed the steer that this step was for. The model has nothing to answer, so its
      // last reply stays the final one.
      if (step > 1) return draft.stage(enter(input, []))
    }
    if (verdict.kind !== 'stop') {
      draft.stage(enter(input, []))
      return this.#end({
        reason: 'blocked',
        error: {
          code: 'BLOCKED',
          message: verdict.kind === 'reject' ? verdict.reason : 'a hook removed all of the input',
        },
      })
    }
    // A later step leaves its input in the inbox for the next turn. The first step must take its
    // input, which would otherwise open the same turn again.
    if (step === 1) draft.stage(enter(input, verdict.reason === 'error' ? [] : input))
    this.#end(verdict)
  }

  async #request({ turn, step, attempt: number }: Of<'request'>): Promise<void> {
    const session = this.#session
    const draft = this.#draft
    const attempt = { turn: turn.number, step: step.number, attempt: number }
    // Preparing may wait for a gateway or the tool catalog. A cancel must not wait for that.
    const preparing = this.#hooks.request(draft.state, turn, attempt)
    let prepared = await Promise.race([preparing, session.changed()])
    while (typeof prepared === 'boolean') {
      if (!session.hasNews || !(await draft.refresh())) return
      prepared = await Promise.race([preparing, session.changed()])
    }
    if ('error' in prepared) return this.#end({ reason: 'error', error: prepared.error })
    draft.stage(prepared.events)
    this.#offer(prepared.catalog, attempt)
    const isCompacted = step.compactedAt === step.failures.length && !draft.state.compact
    if (!isCompacted && !(await this.#compact())) return
    if (!(await draft.commit())) return

    const isAwaited = (): boolean =>
      session.held && !draft.state.cancel && awaits(draft.state, attempt)
    this.#answer = { attempt, reply: await draft.follow(session.callModel(attempt), isAwaited) }
  }

  /** Runs `agent/compact`. True if the history is unchanged, so a prepared request is still valid. */
  async #compact(): Promise<boolean> {
    const outcome = await new Compactor(this.#session, this.#draft).run(this.#hooks)
    if (typeof outcome !== 'string') this.#end({ reason: 'error', error: outcome })
    return outcome === 'kept'
  }

  /** Stages the outcome of a model request. After a failure, also decides whether to retry. */
  async #record(attempt: Attempt, reply: ModelReply): Promise<void> {
    const draft = this.#draft
    const { turn, cancel } = draft.state
    const error = reply.failure
    if (!error || cancel || !turn?.step)
      return draft.stage(
        recordReply(draft.state, attempt, reply, (call) =>
          this.#hooks.routeCall(draft.state, call),
        ),
      )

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
    const usage = usedTokens(reply.usage) ? reply.usage : undefined
    const data = { attempt: attempt.attempt, error, retryAt, usage, omitted: reply.omitted }
    draft.stage([{ type: 'assistant/attempt', data }, ...events])
    // The provider's failure comes first, because that is what the caller can act on.
    const message = hookError
      ? `${error.message} (a hook then failed: ${hookError.message})`
      : error.message
    if (recovery.kind === 'fail')
      this.#end({ reason: 'error', error: { code: error.code, message } })
  }

  async #stop({ turn, ending }: Of<'stop'>): Promise<void> {
    const draft = this.#draft
    const isSeen = this.#hasStagedReply() && this.#hooks.hasTurnStopping(draft.state, turn, ending)
    if (isSeen && !(await draft.commit())) return
    const stopping = await this.#hooks.turnStopping(draft.state, turn, ending)
    draft.stage(stopping.events)
    if (!draft.state.inbox.some(({ mode }) => mode === 'steer'))
      this.#end(stopping.ending, stopping.outputs)
  }

  async #rest(): Promise<void> {
    const session = this.#session
    const draft = this.#draft
    const waitsForCaller = draft.state.turn?.step?.reply?.calls.some(
      ({ name, status }) =>
        status === 'parked' && this.#tools.some((tool) => tool.caller && tool.name === name),
    )
    const mayStay = waitsForCaller && !session.draining && draft.staged.length === 0
    if (!mayStay || !(await session.changed(CALLER_MS))) await draft.commit({ kind: 'rest' })
  }

  async #wait({ until }: Of<'wait'>, circumstances: Circumstances): Promise<void> {
    const session = this.#session
    const draft = this.#draft
    const { turn } = draft.state
    const coming = draft.staged.length > 0 ? nextStepOf(draft.state, circumstances) : undefined
    const next = turn && coming && this.#hooks.skipsPreStep(turn, coming) ? coming : undefined
    if (next) this.#ordered = next.step
    if (!(await draft.commit(undefined, next)) || session.draining || !session.held) return
    const ms = until === undefined ? LINGER_MS : until - Date.now()
    const waitsFor = until === undefined ? undefined : { kind: 'retry' as const }
    session.waitsFor = waitsFor
    if (ms > LINGER_MS || (!(await session.changed(ms)) && until === undefined))
      await draft.commit({ kind: 'rest', wakeAt: until, waitsFor })
  }

  #end(ending: Ending, outputs?: ReadonlyMap<string, unknown>): void {
    const draft = this.#draft
    draft.stage(dropPluginSteers(draft.state))
    const { turn } = draft.state
    if (!turn) throw new DroverError('INTERNAL', 'there is no turn to end')
    const limits = this.#hooks.callLimits(draft.state)
    draft.stage([
      ...closeStep(turn, 'The turn ended before this call finished.', limits),
      ...endTurn(turn, ending, outputs),
    ])
  }

  /** Keeps the catalog's tools that the request header has. The model may call no others. */
  #offer(catalog: readonly CatalogTool[], step: StepId): void {
    this.#offeredIn = step
    const { header } = this.#draft.state
    if (header === this.#offered?.header && catalog === this.#offered?.catalog) return
    this.#offered = { header, catalog }
    const offered = [...(header?.tools ?? []), ...(header?.deferredTools ?? [])]
    const names = new Set(offered.map(({ name }) => name))
    this.#tools = catalog.filter(({ name }) => names.has(name))
  }
}
