import { AgentConfig, SandboxMode } from '@drover/contracts/agent'
import { AgentDefinition } from '@drover/contracts/stored-agents'
import { type Agent, isGranted, matchesAny } from '@drover/plugin'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { narrow } from './narrow.ts'
import { refusalsOf } from './refusals.ts'

const TOOLS = [
  ...['bash', 'read', 'read_whole', 'mcp__a__get', 'mcp__a__put'].map((name) => ({ name })),
  ...['web_fetch', 'mcp__b__get'].map((name) => ({ name, optIn: true })),
]
const MODELS = ['a/small', 'a/large', 'b/small']
const RUNS = { seed: 17, numRuns: 1000 }

const some = (values: string[]) => fc.subarray(values, { maxLength: 3 })
const partial = <T>(model: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record(model, { requiredKeys: [], noNullPrototype: true })
const patterns = some([...TOOLS.map(({ name }) => name), '*', 'mcp__*', 'mcp__a__*', 'read*'])
const limit = fc.integer({ min: 1, max: 4 })
const settings = partial({
  model: fc.constantFrom(...MODELS),
  fallbacks: some(MODELS),
  maxSteps: limit,
  maxParallelToolCalls: limit,
  budget: partial({ tokens: limit, cost: limit, seconds: limit }),
  tools: partial({ allow: patterns, add: patterns, deny: patterns, ask: patterns }),
  approvals: partial({ expireSeconds: limit, distinctApprover: fc.boolean() }),
  sandbox: partial({
    mode: fc.constantFrom(...SandboxMode.options),
    network: some(['*', '*.example.com', 'db.example.com']),
  }),
})
const baseOf = (config: object): Agent => ({
  ...AgentConfig.parse({ extendable: {}, ...config }),
  name: 'base',
})
const bases = fc
  .tuple(settings, some([...MODELS, 'a/*']))
  .map(([config, models]) =>
    baseOf({ ...config, extendable: { models }, pool: 'gpu', setup: { command: 'make' } }),
  )
const definitions = settings.map((own) => AgentDefinition.parse({ extends: 'base', ...own }))

/** Everything that an agent can do, as a list of deeds. */
function deedsOf(agent: Agent): string[] {
  const { budget, approvals, sandbox, maxSteps, maxParallelToolCalls } = agent
  const { tokens, cost, seconds } = budget
  const { expireSeconds } = approvals
  const limits = { maxSteps, maxParallelToolCalls, tokens, cost, seconds, expireSeconds }
  const granted = TOOLS.filter((tool) => isGranted(agent, tool))
  return [
    ...granted.map(({ name }) => `call ${name}`),
    ...granted.flatMap(({ name }) =>
      matchesAny(agent.tools.ask, name) ? [] : `call ${name} unasked`,
    ),
    ...Object.entries(limits).flatMap(([name, most = Infinity]) =>
      [1, 2, 3, 4, 5].flatMap((used) => (used <= most ? `use ${used} ${name}` : [])),
    ),
    ...SandboxMode.options.slice(0, SandboxMode.options.indexOf(sandbox.mode) + 1),
    ...sandbox.network.map((host) => `reach ${host}`),
    ...(approvals.distinctApprover ? [] : ['approve itself']),
    JSON.stringify([agent.name, agent.pool, agent.setup, agent.plugins, agent.tenants]),
  ]
}

test('no stored agent can do anything that its base cannot, whatever the base has become', () => {
  const property = fc.property(bases, definitions, (base, definition) => {
    const agent = narrow(base, definition)
    const allowed = deedsOf(base)
    expect(deedsOf(agent).filter((deed) => !allowed.includes(deed))).toEqual([])
    const offered = [base.model, ...base.fallbacks]
    const { models } = base.extendable || { models: [] }
    for (const model of [agent.model, ...agent.fallbacks])
      expect(offered.includes(model) || matchesAny(models, model ?? '')).toBe(true)
  })
  fc.assert(property, RUNS)
})

test('each key that is not refused takes effect as it was written', () => {
  const property = fc.property(bases, definitions, (base, asked) => {
    const refused = refusalsOf(asked, { base, route: base.model, tools: TOOLS })
    const kept = Object.entries(asked).filter(
      ([key]) => !refused.some((why) => why.startsWith(key)),
    )
    const definition = AgentDefinition.parse(Object.fromEntries(kept))
    const agent = narrow(base, definition)
    const { extends: _, tools = {}, sandbox = {}, ...rest } = definition
    expect(agent).toMatchObject({ ...rest, sandbox })
    for (const tool of TOOLS) {
      const isAsked = matchesAny([...(tools.allow ?? []), ...(tools.add ?? [])], tool.name)
      if (matchesAny(tools.deny, tool.name)) expect(isGranted(agent, tool)).toBe(false)
      else if (isAsked && !matchesAny(base.tools.deny, tool.name))
        expect(isGranted(agent, tool)).toBe(true)
      else if (tools.allow && tool.name !== 'read_whole') expect(isGranted(agent, tool)).toBe(false)
      if (matchesAny(tools.ask, tool.name))
        expect(matchesAny(agent.tools.ask, tool.name)).toBe(true)
    }
  })
  fc.assert(property, RUNS)
})

const strict = baseOf({
  model: 'a/small',
  budget: { cost: 1 },
  tools: { deny: ['bash'], ask: ['mcp__a__put'] },
  approvals: { distinctApprover: true },
  sandbox: { network: ['*.example.com'] },
})
const refusals = (own: object) =>
  refusalsOf({ extends: 'base', ...own }, { base: strict, route: strict.model, tools: TOOLS })

test.each([
  [{ model: 'a/large' }, 'model: "base" does not allow "a/large" (it allows: a/small)'],
  [{ fallbacks: ['a/small', 'b/small'] }, 'fallbacks[1]: "base" does not allow "b/small"'],
  [{ budget: { cost: 2 } }, 'budget.cost: 2 is more than the 1 of "base"'],
  [{ approvals: { distinctApprover: false } }, 'approvals.distinctApprover: "base" requires it'],
  [{ sandbox: { mode: 'none' } }, 'sandbox.mode: none allows more than the workspace-write'],
  [{ sandbox: { network: ['db.example.com'] } }, 'sandbox.network: "db.example.com" is not'],
  [{ tools: { allow: ['bash'] } }, 'tools.allow: "base" does not have "bash"'],
  [{ tools: { allow: ['mcp__*'] } }, 'tools.allow: "base" does not have "mcp__b__get"'],
  [{ tools: { add: ['web_fetch'] } }, 'tools.add: "base" does not have "web_fetch"'],
  [{ tools: { deny: ['raed'] } }, 'tools.deny: there is no tool "raed"'],
  [{ tools: { ask: [] } }, 'tools.ask: it cannot drop "mcp__a__put"'],
  [{ tools: { deny: [] } }, 'tools.deny: it cannot drop "bash"'],
])('%j is refused with the field and the reason', (own, reason) => {
  expect(refusals(own)).toEqual([expect.stringContaining(reason)])
})

test.each([
  { tools: { ask: ['read'] } },
  { tools: { allow: ['read'], ask: [], deny: [] } },
  { tools: { allow: ['mcp__a__*'] }, budget: { tokens: 5 }, sandbox: { network: [] } },
])('%j only narrows, and is accepted', (own) => expect(refusals(own)).toEqual([]))
