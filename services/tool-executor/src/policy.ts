import type { Actor } from '@drover/contracts/actor'
import { messageOf } from '@drover/contracts/errors'
import { roundFractions, stringifyJson } from '@drover/contracts/json'
import type { Presentation } from '@drover/contracts/tools'
import { appliesTo, type Hooks } from '@drover/kernel/hooks'
import {
  type AgentRoster,
  type Context,
  type Engagement,
  type EventData,
  type Events,
  isGranted,
  isGrantedToCaller,
  matchesAny,
  type Scope,
  type SessionInfo,
  type ToolDefinition,
  ToolError,
  type ToolInvocation,
  type ToolOutcome,
  type ToolResult,
} from '@drover/plugin'
import { narrowSandbox } from '@drover/runtime/lineage'
import type { ToolRegistry } from '@drover/runtime/tools'
import { copyArguments, parseArguments, restoreNumbers } from './arguments.ts'
import { judge } from './verdicts.ts'

/** The conditions on which policy lets a call run. */
export interface Clearance {
  /** The arguments as JSON, if a policy changed them. */
  changed?: string
  /** Set if a person must approve the call. */
  ask?: { reason?: string }
}

/**
 * Runs `tools/post-execute` listeners. If one never calls `next`, the later ones still run, on the
 * result that it returned.
 */
async function rewrite(
  [listener, ...inner]: readonly Events['tools/post-execute'][],
  outcome: ToolOutcome,
): Promise<ToolResult> {
  if (!listener) return outcome.result
  if (!appliesTo(listener, outcome)) return rewrite(inner, outcome)
  let calledNext = false
  const result = await listener(outcome, (changed = outcome) => {
    calledNext = true
    return rewrite(inner, changed)
  })
  if (result?.content === undefined)
    throw new Error('a tools/post-execute listener returned no result')
  return calledNext ? result : rewrite(inner, { ...outcome, result })
}

function showsOnlyArguments(presentation: Presentation, call: ToolInvocation): boolean {
  if (presentation.kind !== 'text' && presentation.kind !== 'terminal') return false
  const shown = presentation.kind === 'text' ? presentation.title : presentation.command
  return shown === undefined || Object.values(call.arguments ?? {}).includes(shown)
}

/** The agents whose rules bind a session. Disposing of it unmounts their plugins. */
interface Lineage extends Disposable {
  own: Engagement
  /** The ancestors' and then the session's own. */
  all: Engagement[]
}

export async function engageLineage(roster: AgentRoster, session: SessionInfo): Promise<Lineage> {
  const own = await roster.engage(session.agent, session)
  const all = [own]
  const release = (): void => {
    for (const engagement of all) engagement.release()
  }
  try {
    for (const ancestor of new Set(session.parent?.agents))
      if (ancestor !== session.agent) all.unshift(await roster.engage(ancestor, session))
  } catch (error) {
    release()
    throw error
  }
  return { own, all, [Symbol.dispose]: release }
}

/** What the model gets in place of output on which a policy threw. */
export function withheld(error: unknown, call: ToolInvocation, log: Context['log']): ToolError {
  if (error instanceof ToolError) return error
  // The error's message may quote the output that the policy should redact, so log only the stack
  // frames.
  const at =
    error instanceof Error
      ? error.stack?.replace(error.message, '').match(/(?<=^ {4}at ).*/gm)
      : undefined
  log.error(
    { tool: call.name, tenant: call.tenant, session: call.session.id, at },
    'a policy failed on a result',
  )
  return new ToolError('BLOCKED', 'The result was withheld, because a policy failed.')
}

/**
 * The rules for one session's calls: the deployment's, its agent's and, for a subagent, those of
 * every ancestor.
 */
export class Policy {
  readonly #hooks: Hooks
  readonly #registry: ToolRegistry
  readonly #lineage: readonly Engagement[]
  readonly #reviewers: readonly Events['tools/post-execute'][]
  /** True if a `tools/post-execute` listener may redact part of the raw output. */
  readonly mayRedact: boolean

  constructor(hooks: Hooks, registry: ToolRegistry, lineage: readonly Engagement[]) {
    this.#hooks = hooks
    this.#registry = registry
    this.#lineage = lineage
    this.#reviewers = this.#gather((scope) => hooks.listeners('tools/post-execute', scope))
    this.mayRedact =
      this.#reviewers.length >
      this.#gather((scope) => registry.progressAllowances.list(scope)).length
  }

  /** Whether the session's agent, and every ancestor's, may use the tool. */
  shows({ name, caller }: EventData<'tool/call'>): boolean {
    return this.#lineage.every(({ agent, scope }) => {
      const tool = this.#registry.find(name, scope)
      const granted = caller ? isGrantedToCaller(agent, name) : tool && isGranted(agent, tool)
      return granted && !this.#registry.isRestricted(name, scope)
    })
  }

  /** Whether `clear` lets every call of this tool run as it is, and without an approval. */
  isUnconditional(call: EventData<'tool/call'>): boolean {
    return (
      this.shows(call) &&
      this.#lineage.every(
        ({ agent, scope }) =>
          !matchesAny(agent.tools.ask, call.name) &&
          this.#hooks.listeners('tools/pre-execute', scope).length === 0 &&
          this.#registry.guards.list(scope).length === 0,
      )
    )
  }

  /**
   * Checks the call as the caller that started the turn, and as each of `others`. The strictest
   * verdict wins. Throws if the call is denied.
   */
  async clear(
    call: ToolInvocation,
    tool: ToolDefinition,
    others: readonly Actor[] = [],
  ): Promise<Clearance> {
    const copies = others.map(({ principal, claims }) => ({
      ...call,
      principal,
      claims,
      arguments: copyArguments(call.arguments),
    }))
    const clearance = await this.#clearForCaller(call, tool)
    for (const copy of copies) {
      const { changed, ask } = await this.#clearForCaller(copy, tool)
      if (changed !== clearance.changed)
        throw new ToolError(
          'DENIED',
          'The call was denied: policy gives it different arguments for each caller in this turn.',
        )
      clearance.ask ??= ask
      call.sandbox = narrowSandbox(call.sandbox, copy.sandbox)
    }
    return clearance
  }

  /**
   * Runs `tools/pre-execute` and then the guards, and applies their changes to `call`. Throws if
   * the call is denied.
   */
  async #clearForCaller(call: ToolInvocation, tool: ToolDefinition): Promise<Clearance> {
    const clearance: Clearance = matchesAny(call.agent.tools.ask, call.name) ? { ask: {} } : {}
    const listeners = this.#gather((scope) => this.#hooks.listeners('tools/pre-execute', scope))
    const guards = this.#gather((scope) => this.#registry.guards.list(scope))
    if (listeners.length + guards.length === 0) return clearance
    let exact = call.arguments
    try {
      // Round long fractions for policy. Otherwise 5.000000000000000001 would pass a rule that
      // forbids 5.
      call.arguments = roundFractions(exact)
      if (listeners.length > 0) {
        const [original, granted] = [stringifyJson(call.arguments), narrowSandbox(call.sandbox)]
        const verdict = await judge(listeners, call)
        if (verdict.kind === 'deny')
          throw new ToolError('DENIED', `The call was denied: ${verdict.reason}`)
        if (verdict.kind === 'ask') clearance.ask = { reason: verdict.reason }
        call.sandbox = narrowSandbox(granted, verdict.sandbox)
        if (stringifyJson(verdict.arguments) !== original) {
          clearance.changed = stringifyJson(restoreNumbers(verdict.arguments, exact))
          exact = parseArguments(tool, clearance.changed)
        }
        call.arguments = roundFractions(exact)
      }
      for (const guard of guards) {
        const reason = await guard(call)
        if (reason) throw new ToolError('DENIED', `The call was denied: ${reason}`)
      }
      call.arguments = restoreNumbers(call.arguments, exact)
      return clearance
    } catch (error) {
      throw error instanceof ToolError
        ? error
        : new ToolError(
            'DENIED',
            `The call was denied, because a policy failed: ${messageOf(error)}`,
          )
    }
  }

  /**
   * Runs `tools/post-execute`. A `presentation` or `facts` that the listeners returned unchanged
   * has probably not been checked, so it is dropped if it could reveal redacted output.
   */
  async review(outcome: ToolOutcome): Promise<ToolResult> {
    if (this.#reviewers.length === 0) return outcome.result
    const { call } = outcome
    const { presentation, facts, content } = outcome.result
    const before = JSON.stringify(content)
    const result = { ...(await rewrite(this.#reviewers, outcome)) }
    const revealing = this.mayRedact && presentation && !showsOnlyArguments(presentation, call)
    if (
      result.presentation === presentation &&
      (revealing || JSON.stringify(result.content) !== before)
    )
      result.presentation = undefined
    if (result.facts === facts && this.mayRedact && !call.tool?.hasPublicFacts)
      result.facts = undefined
    return result
  }

  /** Collects entries over the lineage: the deployment's once, and then each agent's. */
  #gather<Entry>(list: (scope: Scope | undefined) => readonly Entry[]): readonly Entry[] {
    const lineage = this.#lineage
    return lineage.length === 1
      ? list(lineage[0]?.scope)
      : [...new Set(lineage.flatMap(({ scope }) => list(scope)))]
  }
}
