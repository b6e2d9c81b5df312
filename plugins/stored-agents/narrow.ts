import { type Agent, SandboxMode } from '@drover/contracts/agent'
import { ModelParams } from '@drover/contracts/llm'
import type { AgentDefinition } from '@drover/contracts/stored-agents'
import { matchesAny } from '@drover/plugin'

/** Whether a stored agent may use a model. `route` is the model that its base uses. */
export function mayUseModel(
  { extendable }: Agent,
  route: string | undefined,
  model: string,
): boolean {
  return model === route || (!!extendable && matchesAny(extendable.models, model))
}

export function isWiderMode(mode: SandboxMode, than: SandboxMode): boolean {
  return SandboxMode.options.indexOf(mode) > SandboxMode.options.indexOf(than)
}

function least<Limit extends number | undefined>(own: number | undefined, base: Limit) {
  return own !== undefined && own < (base ?? Infinity) ? own : base
}

/** The patterns that match just the names that both lists match. */
function inBoth(a: readonly string[], b: readonly string[]): string[] {
  return [
    ...new Set([
      ...a.filter((entry) => matchesAny(b, entry)),
      ...b.filter((entry) => matchesAny(a, entry)),
    ]),
  ]
}

/**
 * The agent that a definition makes of its base. Whatever the definition says, the result has no
 * right that the base lacks, since the base may have lost some after the definition was accepted.
 */
export function narrow(base: Agent, definition: AgentDefinition, route = base.model): Agent {
  const { model, fallbacks, budget = {}, tools = {}, approvals = {}, sandbox = {} } = definition
  const { callerTools = {} } = definition
  const { mode = base.sandbox.mode, network = base.sandbox.network } = sandbox
  return {
    ...base,
    description: definition.description,
    prompt: definition.prompt ?? base.prompt,
    model: model && mayUseModel(base, route, model) ? model : base.model,
    fallbacks: fallbacks?.filter((other) => mayUseModel(base, route, other)) ?? base.fallbacks,
    // Parsing puts the keys in the order that the log has them in, so headers compare equal.
    params: ModelParams.parse({ ...base.params, ...definition.params }),
    maxSteps: least(definition.maxSteps, base.maxSteps),
    maxParallelToolCalls: least(definition.maxParallelToolCalls, base.maxParallelToolCalls),
    budget: {
      tokens: least(budget.tokens, base.budget.tokens),
      cost: least(budget.cost, base.budget.cost),
      seconds: least(budget.seconds, base.budget.seconds),
    },
    tools: {
      allow: tools.allow ?? base.tools.allow,
      add: tools.allow ? (tools.add ?? []) : base.tools.add,
      deny: [...base.tools.deny, ...(tools.deny ?? [])],
      ask: [...base.tools.ask, ...(tools.ask ?? [])],
    },
    ceilings: [base.tools],
    callerTools: {
      allow: inBoth(callerTools.allow ?? base.callerTools.allow, base.callerTools.allow),
      timeoutSeconds: least(callerTools.timeoutSeconds, base.callerTools.timeoutSeconds),
    },
    approvals: {
      expireSeconds: least(approvals.expireSeconds, base.approvals.expireSeconds),
      distinctApprover: base.approvals.distinctApprover || approvals.distinctApprover === true,
    },
    sandbox: {
      mode: isWiderMode(mode, base.sandbox.mode) ? base.sandbox.mode : mode,
      // Entries must match exactly. A host that is named may be private, unlike one under a `*`.
      network: base.sandbox.network.filter((host) => network.includes(host)),
    },
  }
}
