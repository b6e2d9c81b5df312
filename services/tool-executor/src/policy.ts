import type { Events } from '@deepseek-ai/cordis'
import type { Actor } from '@drover/contracts/actor'
import { messageOf } from '@drover/contracts/errors'
import { roundFractions, stringifyJson } from '@drover/contracts/json'
import type { Presentation } from '@drover/contracts/tools'
import type { Hooks } from '@drover/kernel/hooks'
import type { Scope } from '@drover/kernel/scope'
import {
  type ToolDefinition,
  ToolError,
  type ToolInvocation,
  type ToolOutcome,
  type ToolResult,
} from '@drover/plugin/tool'
import { narrowSandbox } from '@drover/runtime/lineage'
import type { Engagement } from '@drover/runtime/roster'
import { isGranted, matchesAny, type ToolRegistry } from '@drover/runtime/tools'
import { copyArguments, parseArguments, restoreNumbers } from './arguments.ts'
import { judge } from './verdicts.ts'

export interface Clearance {
  /** The arguments as JSON, if a policy changed them. */
  changed?: string
  /** Set if a person must approve the call. */
  ask?: { reason?: string }
}

/** Runs `tools/post-execute` listeners. Those inside one that never calls `next` still run, on what it returned. */
async function rewrite(
  [listener, ...inner]: readonly Events['tools/post-execute'][],
  outcome: ToolOutcome,
): Promise<ToolResult> {
  if (!listener) return outcome.result
  let asked = false
  const result = await listener(outcome, (changed = outcome) => {
    asked = true
    return rewrite(inner, changed)
  })
  if (result?.content === undefined)
    throw new Error('a tools/post-execute listener returned no result')
  return asked ? result : rewrite(inner, { ...outcome, result })
}

function showsOnlyArguments(presentation: Presentation, call: ToolInvocation): boolean {
  if (presentation.kind !== 'text' && presentation.kind !== 'terminal') return false
  const shown = presentation.kind === 'text' ? presentation.title : presentation.command
  return shown === undefined || Object.values(call.arguments ?? {}).includes(shown)
}

/** The rules for one session's calls: the deployment's, its agent's and, for a subagent, those of every ancestor. */
export class Policy {
  readonly #hooks: Hooks
  readonly #registry: ToolRegistry
  readonly #lineage: readonly Engagement[]
  readonly #reviewers: readonly Events['tools/post-execute'][]
  /** Whether a listener may be hiding something of the raw output. */
  readonly conceals: boolean

  constructor(hooks: Hooks, registry: ToolRegistry, lineage: readonly Engagement[]) {
    this.#hooks = hooks
    this.#registry = registry
    this.#lineage = lineage
    this.#reviewers = this.#gather((scope) => hooks.listeners('tools/post-execute', scope))
    this.conceals =
      this.#reviewers.length >
      this.#gather((scope) => registry.progressAllowances.list(scope)).length
  }

  shows({ name }: ToolDefinition): boolean {
    return this.#lineage.every(({ agent, scope }) => {
      const tool = this.#registry.find(name, scope)
      return tool && isGranted(agent, tool) && !this.#registry.isRestricted(name, scope)
    })
  }

  /** The call must pass as the caller that opened the turn and as each of `others`. The strictest verdict wins. */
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
    const clearance = await this.#clearAsOne(call, tool)
    for (const copy of copies) {
      const { changed, ask } = await this.#clearAsOne(copy, tool)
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

  /** Runs `tools/pre-execute`, then the guards, and leaves the call as they allow it. Throws if it is denied. */
  async #clearAsOne(call: ToolInvocation, tool: ToolDefinition): Promise<Clearance> {
    const clearance: Clearance = matchesAny(call.agent.tools.ask, call.name) ? { ask: {} } : {}
    const listeners = this.#gather((scope) => this.#hooks.listeners('tools/pre-execute', scope))
    const guards = this.#gather((scope) => this.#registry.guards.list(scope))
    if (listeners.length + guards.length === 0) return clearance
    let exact = call.arguments
    try {
      // Policy sees a long fraction as a plain number, or 5.000000000000000001 would pass a rule that forbids 5.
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

  /** Runs `tools/post-execute`. What a listener only passes along beside the text, it has probably not looked into. */
  async review(outcome: ToolOutcome): Promise<ToolResult> {
    if (this.#reviewers.length === 0) return outcome.result
    const { call } = outcome
    const { presentation, facts, content } = outcome.result
    const before = JSON.stringify(content)
    const result = { ...(await rewrite(this.#reviewers, outcome)) }
    const revealing = this.conceals && presentation && !showsOnlyArguments(presentation, call)
    if (
      result.presentation === presentation &&
      (revealing || JSON.stringify(result.content) !== before)
    )
      result.presentation = undefined
    if (result.facts === facts && this.conceals && !call.tool?.hasPublicFacts)
      result.facts = undefined
    return result
  }

  /** The deployment's entries, once, and then each scope's. */
  #gather<Entry>(list: (scope: Scope | undefined) => readonly Entry[]): readonly Entry[] {
    const lineage = this.#lineage
    return lineage.length === 1
      ? list(lineage[0]?.scope)
      : [...new Set(lineage.flatMap(({ scope }) => list(scope)))]
  }
}
