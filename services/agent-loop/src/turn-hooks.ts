import { randomUUID } from 'node:crypto'
import type { Context, Events } from '@deepseek-ai/cordis'
import { type ErrorInfo, hasCode, messageOf } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { ModelFailure, ToolCall } from '@drover/contracts/llm'
import type { NextStep } from '@drover/contracts/store'
import type { CatalogTool } from '@drover/contracts/tools'
import { appliesTo, type Hooks } from '@drover/kernel/hooks'
import {
  type CallLimits,
  type CallRouting,
  type Compacting,
  type CompactionVerdict,
  type Ending,
  type HeldSession,
  type Recovery,
  type StepVerdict,
  skips,
  type TurnContext,
  type TurnStopping,
} from '@drover/plugin'
import type { Models } from '@drover/runtime/llm'
import type { SessionService } from '@drover/runtime/sessions'
import type { PromptParts } from '@drover/runtime/system-prompt'
import type { InboxMessage, LoopState, TurnState } from '@drover/session/state'
import { callLimitsOf } from './call-limits.ts'
import { PoolUnpublished } from './catalog.ts'
import { basisOfTurn, isSameHeader, schemasOf, withInstructions } from './header.ts'
import type { Attempt } from './steps.ts'

export interface HookServices {
  hooks: Hooks
  models: Models
  prompt: PromptParts
  sessions: SessionService
  log: Context['log']
}

/** Thrown through an `agent/compact` listener to stop it. It does not count as its failure. */
export class CompactionCancelled extends Error {
  constructor() {
    super('the compaction was cancelled')
  }
}

/** The events that listeners appended. They are staged together with the hook's result. */
interface Appended {
  events: EventDraft[]
}

const KEEP: CompactionVerdict = { kind: 'keep' }
const NO_VERDICT = 'a listener returned no verdict. Did it forget to return next()?'

/** Runs the loop's hooks for one session. A listener's error is logged, and ends the turn. */
export class TurnHooks {
  readonly #session: HeldSession
  readonly #services: HookServices

  constructor(session: HeldSession, services: HookServices) {
    this.#session = session
    this.#services = services
  }

  /**
   * Whether `agent/pre-step` has a listener, even one with nothing to do. `agent/request` runs next
   * with no commit in between, so skipping the commit here would show it an uncommitted reply.
   */
  hasPreStep(): boolean {
    return this.#services.hooks.listeners('agent/pre-step', this.#session.scope).length > 0
  }

  /** Whether every listener on `agent/pre-step` says that it has nothing to do for this step. */
  skipsPreStep(turn: TurnState, { step, by }: NextStep): boolean {
    const { info: session, agent, scope } = this.#session
    const coming = { session, agent, turn, step, by }
    const listeners = this.#services.hooks.listeners('agent/pre-step', scope)
    try {
      return listeners.every((listener) => skips(listener, coming))
    } catch (error) {
      this.#failed('agent/pre-step', error)
      return false
    }
  }

  /** Whether any listener on `agent/turn-stopping` would run for this ending. */
  hasTurnStopping(state: LoopState, turn: TurnState, ending: Ending): boolean {
    const stopping = this.#stopping(state, turn, ending, [])
    try {
      return this.#services.hooks.has('agent/turn-stopping', this.#session.scope, stopping)
    } catch {
      // A listener's condition threw. It throws again in `turnStopping`, which reports it.
      return true
    }
  }

  callLimits(state: LoopState): CallLimits {
    return callLimitsOf(state, this.#session, this.#services.hooks)
  }

  routeCall({ header }: LoopState, call: ToolCall): CallRouting | undefined {
    if (!header) return undefined
    const { info: session, agent, scope } = this.#session
    try {
      for (const listener of this.#services.hooks.listeners('agent/route-call', scope)) {
        const routing = listener({ session, agent, header, call })
        if (routing) return routing
      }
      return undefined
    } catch (error) {
      const { code, message } = this.#failed('agent/route-call', error)
      return { kind: 'answer', code, content: message }
    }
  }

  async preStep(
    state: LoopState,
    turn: TurnState,
    step: number,
    input: readonly InboxMessage[],
  ): Promise<Appended & { verdict: StepVerdict }> {
    const events: EventDraft[] = []
    this.#enter('agent/pre-step')
    const messages = input.map(({ id, content, source }) => ({ id, content, source }))
    try {
      const payload = Object.assign(this.#context(state, turn, events), { step, messages })
      const verdict = await this.#services.hooks.waterfall(
        'agent/pre-step',
        this.#session.scope,
        payload,
        async (last) => ({
          kind: 'enter' as const,
          messages: last.messages,
        }),
      )
      if (!verdict?.kind) throw new Error(NO_VERDICT)
      return { verdict, events }
    } catch (error) {
      return {
        verdict: { kind: 'stop', reason: 'error', error: this.#failed('agent/pre-step', error) },
        events: [],
      }
    }
  }

  /** The events end with a `request/header` if the request differs from the last one. */
  async request(
    state: LoopState,
    turn: TurnState,
    { step, attempt }: Attempt,
  ): Promise<(Appended & { catalog: readonly CatalogTool[] }) | { error: ErrorInfo }> {
    const { hooks, models, prompt } = this.#services
    const { agent, scope } = this.#session
    const events: EventDraft[] = []
    const context = this.#context(state, turn, events)
    this.#enter('agent/request')
    try {
      const catalog = await this.#session.tools(turn)
      const kept = basisOfTurn(state)
      const { model, params, prompt: text } = kept ?? agent
      if (text !== agent.prompt) context.agent = { ...agent, prompt: text }
      const config = {
        model,
        params: { ...params },
        system: await prompt.assemble(context, scope),
        tools: schemasOf(catalog),
      }
      const request = Object.assign(context, { step, attempt, config })
      const chosen = await hooks.waterfall('agent/request', scope, request, async (last) =>
        withInstructions(last.config, catalog),
      )
      // Only a gateway can resolve the route.
      this.#session.waitsFor = { kind: 'gateway' }
      const prepared = await models.prepareCall(chosen)
      const { route } = prepared
      // The default model may change too, so the turn keeps the route that it stood for.
      const byDefault = chosen.model === undefined ? `${route.provider}/${route.model}` : undefined
      const basis = kept ?? { prompt: text, model: model ?? byDefault, params }
      const header = Object.freeze({ ...prepared, basis })
      if (!isSameHeader(state.header, header)) events.push({ type: 'request/header', data: header })
      return { events, catalog }
    } catch (error) {
      if (error instanceof PoolUnpublished) throw error
      return { error: this.#failed('agent/request', error) }
    }
  }

  async compact(compacting: Compacting): Promise<CompactionVerdict> {
    this.#enter('agent/compact')
    try {
      const verdict = await this.#services.hooks.waterfall(
        'agent/compact',
        this.#session.scope,
        compacting,
        async () => KEEP,
      )
      if (!verdict?.kind) throw new Error(NO_VERDICT)
      return verdict
    } catch (error) {
      return error instanceof CompactionCancelled
        ? KEEP
        : { kind: 'fail', error: this.#failed('agent/compact', error) }
    }
  }

  async requestError(
    state: LoopState,
    turn: TurnState,
    { step, attempt }: Attempt,
    error: ModelFailure,
  ): Promise<Appended & { recovery: Recovery; hookError?: ErrorInfo }> {
    const events: EventDraft[] = []
    const payload = Object.assign(this.#context(state, turn, events), { step, attempt, error })
    this.#enter('agent/request-error')
    try {
      const recovery = await this.#services.hooks.waterfall(
        'agent/request-error',
        this.#session.scope,
        payload,
        async () => ({
          kind: 'fail' as const,
          unhandled: true as const,
        }),
      )
      if (!recovery?.kind) throw new Error(NO_VERDICT)
      return { recovery: recovery.kind === 'retry' ? recovery : { kind: 'fail' }, events }
    } catch (thrown) {
      return {
        recovery: { kind: 'fail' },
        events: [],
        hookError: this.#failed('agent/request-error', thrown),
      }
    }
  }

  async turnStopping(
    state: LoopState,
    turn: TurnState,
    ending: Ending,
  ): Promise<Appended & Pick<TurnStopping, 'ending' | 'outputs'>> {
    const events: EventDraft[] = []
    const stopping = this.#stopping(state, turn, ending, events)
    const { hooks } = this.#services
    const { scope } = this.#session
    let hook: 'agent/turn-stopping' | 'agent/output' = 'agent/turn-stopping'
    this.#enter(hook)
    try {
      await hooks.serial(hook, scope, stopping)
      if (!events.some(({ type }) => type === 'inbox/added')) {
        hook = 'agent/output'
        this.#enter(hook)
        for (const listener of hooks.listeners(hook, scope))
          if (appliesTo(listener, stopping) && (await listener(stopping)) === 'skip') break
      }
      return { ending: stopping.ending, outputs: stopping.outputs, events }
    } catch (error) {
      return {
        ending: { reason: 'error', error: this.#failed(hook, error) },
        outputs: new Map(),
        events: [],
      }
    }
  }

  #stopping(state: LoopState, turn: TurnState, ending: Ending, events: EventDraft[]): TurnStopping {
    const steer: TurnStopping['steer'] = (content, source = 'agent/turn-stopping') => {
      const data = { id: randomUUID(), mode: 'steer' as const, content, source }
      events.push({ type: 'inbox/added', data })
    }
    return Object.assign(this.#context(state, turn, events), { ending, outputs: new Map(), steer })
  }

  /** Reports the hook as what the session is waiting for. */
  #enter(name: keyof Events): void {
    this.#session.waitsFor = { kind: 'hook', name }
  }

  #failed(hook: keyof Events, err: unknown): ErrorInfo {
    if (hasCode(err, 'INVALID_CONFIG')) return { code: err.code, message: err.message }
    const { tenant, id } = this.#session.info
    this.#services.log.error({ err, tenant, session: id }, `a listener on ${hook} failed`)
    return { code: 'HOOK_FAILED', message: `${hook}: ${messageOf(err)}` }
  }

  #context(state: LoopState, turn: TurnState, events: EventDraft[]): TurnContext {
    const { info, agent, scope } = this.#session
    return {
      session: info,
      agent,
      state,
      turn,
      append: (type, data) =>
        void events.push({
          type,
          data: this.#services.sessions.check(type, data, scope),
        } as EventDraft),
    }
  }
}
