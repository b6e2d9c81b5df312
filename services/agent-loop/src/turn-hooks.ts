import { randomUUID } from 'node:crypto'
import { type ErrorInfo, hasCode, messageOf } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { ModelFailure, RequestHeader, ToolSchema } from '@drover/contracts/llm'
import { READ_WHOLE } from '@drover/contracts/spill'
import type { CatalogTool } from '@drover/contracts/tools'
import type { Hooks } from '@drover/kernel/hooks'
import type { HeldSession } from '@drover/plugin/factory'
import type { Models } from '@drover/plugin/llm'
import type { Sessions } from '@drover/plugin/sessions'
import type { PromptParts } from '@drover/plugin/system-prompt'
import type { Compacting, CompactionVerdict, Ending, Recovery, StepVerdict, TurnContext, TurnStopping } from '@drover/plugin/turn'
import type { InboxMessage, LoopState, TurnState } from '@drover/session/state'
import type { Attempt } from './steps.ts'

export interface HookServices {
  hooks: Hooks
  models: Models
  prompt: PromptParts
  sessions: Sessions
}

/** What the listeners appended. It is staged with their verdict, or not at all. */
interface Appended {
  events: EventDraft[]
}

const KEEP: CompactionVerdict = { kind: 'keep' }
const NO_VERDICT = 'a listener returned no verdict. Did it forget to return next()?'

function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>()
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Value)
}

const schemasOf = memoize((tools: readonly CatalogTool[]): readonly ToolSchema[] =>
  Object.freeze(tools.map(({ name, description, inputSchema }) => Object.freeze({ name, description, inputSchema }))),
)
const withoutReader = memoize((tools: readonly CatalogTool[]) => tools.filter(({ name }) => name !== READ_WHOLE))
const jsonOf = memoize((value: object) => JSON.stringify(value))

function isSameHeader(a: RequestHeader | undefined, b: RequestHeader): boolean {
  return (
    a?.system === b.system &&
    jsonOf(a.route) === jsonOf(b.route) &&
    jsonOf(a.tools) === jsonOf(b.tools) &&
    jsonOf(a.params) === JSON.stringify(b.params)
  )
}

function hookFailed(hook: string, error: unknown): ErrorInfo {
  return hasCode(error, 'INVALID_CONFIG')
    ? { code: error.code, message: error.message }
    : { code: 'HOOK_FAILED', message: `${hook}: ${messageOf(error)}` }
}

/** Runs the loop's hooks for one session. A listener that throws ends the turn with an error; none of these rejects. */
export class TurnHooks {
  readonly #session: HeldSession
  readonly #services: HookServices

  constructor(session: HeldSession, services: HookServices) {
    this.#session = session
    this.#services = services
  }

  has(hook: 'agent/pre-step' | 'agent/turn-stopping'): boolean {
    return this.#services.hooks.listeners(hook, this.#session.scope).length > 0
  }

  async preStep(
    state: LoopState,
    turn: TurnState,
    step: number,
    claim: readonly InboxMessage[],
  ): Promise<Appended & { verdict: StepVerdict }> {
    const events: EventDraft[] = []
    const messages = claim.map(({ id, content, source }) => ({ id, content, source }))
    try {
      const payload = Object.assign(this.#context(state, turn, events), { step, messages })
      const verdict = await this.#services.hooks.waterfall('agent/pre-step', this.#session.scope, payload, async (last) => ({
        kind: 'enter' as const,
        messages: last.messages,
      }))
      if (!verdict?.kind) throw new Error(NO_VERDICT)
      return { verdict, events }
    } catch (error) {
      return { verdict: { kind: 'stop', reason: 'error', error: hookFailed('agent/pre-step', error) }, events: [] }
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
    try {
      const granted = await this.#session.tools()
      const catalog = state.abridged ? granted : withoutReader(granted)
      const config = {
        model: agent.model,
        params: { ...agent.params },
        system: await prompt.assemble(context, scope),
        tools: schemasOf(catalog),
      }
      const header = await models.prepareCall(
        await hooks.waterfall(
          'agent/request',
          scope,
          Object.assign(context, { step, attempt, config }),
          async (last) => last.config,
        ),
      )
      if (!isSameHeader(state.header, header)) events.push({ type: 'request/header', data: header })
      return { events, catalog }
    } catch (error) {
      return { error: hookFailed('agent/request', error) }
    }
  }

  async compact(compacting: Compacting): Promise<CompactionVerdict> {
    try {
      const verdict = await this.#services.hooks.waterfall('agent/compact', this.#session.scope, compacting, async () => KEEP)
      if (!verdict?.kind) throw new Error(NO_VERDICT)
      return verdict
    } catch (error) {
      return { kind: 'fail', error: hookFailed('agent/compact', error) }
    }
  }

  async requestError(
    state: LoopState,
    turn: TurnState,
    { step, attempt }: Attempt,
    error: ModelFailure,
  ): Promise<Appended & { recovery: Recovery }> {
    const events: EventDraft[] = []
    const payload = Object.assign(this.#context(state, turn, events), { step, attempt, error })
    try {
      const recovery = await this.#services.hooks.waterfall('agent/request-error', this.#session.scope, payload, async () => ({
        kind: 'fail' as const,
        unhandled: true as const,
      }))
      return { recovery: recovery.kind === 'retry' ? recovery : { kind: 'fail' }, events }
    } catch {
      // The provider's failure is the one that the caller needs to hear of.
      return { recovery: { kind: 'fail' }, events: [] }
    }
  }

  async turnStopping(
    state: LoopState,
    turn: TurnState,
    ending: Ending,
  ): Promise<Appended & Pick<TurnStopping, 'ending' | 'outputs'>> {
    const events: EventDraft[] = []
    const stopping: TurnStopping = Object.assign(this.#context(state, turn, events), {
      ending,
      outputs: new Map(),
      steer: ((content, source = 'agent/turn-stopping') => {
        events.push({ type: 'inbox/added', data: { id: randomUUID(), mode: 'steer', content, source } })
      }) satisfies TurnStopping['steer'],
    })
    let hook: 'agent/turn-stopping' | 'agent/output' = 'agent/turn-stopping'
    try {
      await this.#services.hooks.serial(hook, this.#session.scope, stopping)
      if (turn.runs.some(({ outputSchema }) => outputSchema) && !events.some(({ type }) => type === 'inbox/added')) {
        hook = 'agent/output'
        await this.#services.hooks.serial(hook, this.#session.scope, stopping)
      }
      return { ending: stopping.ending, outputs: stopping.outputs, events }
    } catch (error) {
      return { ending: { reason: 'error', error: hookFailed(hook, error) }, outputs: new Map(), events: [] }
    }
  }

  #context(state: LoopState, turn: TurnState, events: EventDraft[]): TurnContext {
    const { info, agent, scope } = this.#session
    return {
      session: info,
      agent,
      state,
      turn,
      append: (type, data) => void events.push({ type, data: this.#services.sessions.check(type, data, scope) } as EventDraft),
    }
  }
}
