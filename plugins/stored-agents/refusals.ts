/** Why a definition is refused. `narrow` enforces the limits; this tells the author of them. */
import type { AgentDefinition } from '@drover/contracts/stored-agents'
import { type Agent, isGranted, matchesAny } from '@drover/plugin'
import { isWiderMode, mayUseModel, narrow } from './narrow.ts'

/** The base, and what the deployment has for it. */
export interface Offer {
  base: Agent
  /** The model that the base uses. */
  route?: string
  /** The tools that workers have published. Empty if none has yet. */
  tools: readonly { name: string; optIn?: boolean }[]
}

const isPattern = (name: string): boolean => name.endsWith('*')
const listed = (names: readonly string[]): string => names.join(', ') || 'none'

function* models({ model, fallbacks = [] }: AgentDefinition, { base, route }: Offer) {
  const allowed = [...(route ? [route] : []), ...(base.extendable ? base.extendable.models : [])]
  const named = fallbacks.map((other, at): [string, string] => [`fallbacks[${at}]`, other])
  for (const [field, name] of [['model', model], ...named])
    if (name && !mayUseModel(base, route, name))
      yield `${field}: "${base.name}" does not allow "${name}" (it allows: ${listed(allowed)})`
}

function* limits(own: AgentDefinition, { base }: Offer) {
  const pairs = {
    maxSteps: [own.maxSteps, base.maxSteps],
    maxParallelToolCalls: [own.maxParallelToolCalls, base.maxParallelToolCalls],
    'budget.tokens': [own.budget?.tokens, base.budget.tokens],
    'budget.cost': [own.budget?.cost, base.budget.cost],
    'budget.seconds': [own.budget?.seconds, base.budget.seconds],
    'approvals.expireSeconds': [own.approvals?.expireSeconds, base.approvals.expireSeconds],
    'callerTools.timeoutSeconds': [
      own.callerTools?.timeoutSeconds,
      base.callerTools.timeoutSeconds,
    ],
  }
  for (const [field, [asked = 0, most = Infinity]] of Object.entries(pairs))
    if (asked > most) yield `${field}: ${asked} is more than the ${most} of "${base.name}"`
  if (own.approvals?.distinctApprover === false && base.approvals.distinctApprover)
    yield `approvals.distinctApprover: "${base.name}" requires it`
}

function* sandbox({ sandbox: { mode, network = [] } = {} }: AgentDefinition, { base }: Offer) {
  if (mode && isWiderMode(mode, base.sandbox.mode))
    yield `sandbox.mode: ${mode} allows more than the ${base.sandbox.mode} of "${base.name}"`
  for (const host of network)
    if (!base.sandbox.network.includes(host))
      yield `sandbox.network: "${host}" is not an entry of "${base.name}" (it has: ${listed(base.sandbox.network)})`
}

function* widerCallerTools({ callerTools }: AgentDefinition, { base }: Offer) {
  for (const entry of callerTools?.allow ?? [])
    if (!matchesAny(base.callerTools.allow, entry))
      yield `callerTools.allow: "${base.name}" does not allow "${entry}"`
}

/** A misspelt name would leave the real tool unguarded, or the agent without it. */
function* unknownTools({ tools: own = {}, callerTools }: AgentDefinition, { base, tools }: Offer) {
  if (tools.length === 0) return
  const known = new Set([
    ...tools.map(({ name }) => name),
    ...Object.values(base.tools).flat(),
    ...(callerTools?.allow ?? base.callerTools.allow),
  ])
  for (const [list, names] of Object.entries(own))
    for (const name of names)
      if (!isPattern(name) && !known.has(name)) yield `tools.${list}: there is no tool "${name}"`
}

function* widerTools({ tools: own = {} }: AgentDefinition, { base, tools }: Offer) {
  for (const list of ['allow', 'add'] as const) {
    for (const entry of own[list] ?? []) {
      const published = tools.filter(({ name }) => matchesAny([entry], name))
      // A pattern also stands for tools that are yet to come, and need not leave out denied ones.
      const asked = isPattern(entry)
        ? [...published.filter(({ name }) => !matchesAny(base.tools.deny, name)), { name: entry }]
        : [published[0] ?? { name: entry }]
      const wider = asked.find((tool) => !isGranted(base, tool) && !matchesAny(own.deny, tool.name))
      if (wider) yield `tools.${list}: "${base.name}" does not have "${wider.name}"`
    }
  }
}

/** These lists add to the base's. One that adds nothing and leaves entries out means to drop them. */
function* droppedGuards(definition: AgentDefinition, { base }: Offer) {
  const { allow, add = [], deny = [] } = definition.tools ?? {}
  const { tools } = narrow(base, definition)
  for (const list of ['ask', 'deny'] as const) {
    const own = definition.tools?.[list]
    if (!own?.every((name) => base.tools[list].includes(name))) continue
    const isInReach = (name: string): boolean =>
      isPattern(name) && allow
        ? [...allow, ...add].some((own) => matchesAny([name], own) || matchesAny([own], name))
        : isGranted({ tools: { ...tools, deny } }, { name })
    const dropped = base.tools[list].find((name) => !matchesAny(own, name) && isInReach(name))
    if (dropped) yield `tools.${list}: it cannot drop "${dropped}", which "${base.name}" lists`
  }
}

/** Each field that is wider than the base allows, or names nothing, with the reason. */
export function refusalsOf(definition: AgentDefinition, offer: Offer): string[] {
  return [
    models,
    limits,
    sandbox,
    unknownTools,
    widerTools,
    widerCallerTools,
    droppedGuards,
  ].flatMap((check) => [...check(definition, offer)])
}
