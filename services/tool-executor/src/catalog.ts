import { hash } from 'node:crypto'
import { DEFAULT_POOL } from '@drover/contracts/ids'
import type { Catalog, CatalogTool } from '@drover/contracts/tools'
import type { ToolDefinition } from '@drover/plugin/tool'
import type { AgentRoster } from '@drover/runtime/roster'
import { inputSchemaOf } from '@drover/runtime/tool-definition'
import type { ToolRegistry } from '@drover/runtime/tools'

const described = new WeakMap<ToolDefinition, CatalogTool>()

export function describe(tool: ToolDefinition): CatalogTool {
  let entry = described.get(tool)
  if (!entry) {
    const { name, description, pool, isConcurrencySafe = false, optIn = false } = tool
    const inputSchema = inputSchemaOf(tool)
    entry = {
      name,
      description,
      inputSchema,
      hash: hash('sha256', JSON.stringify(inputSchema)).slice(0, 8),
      isConcurrencySafe,
      optIn,
      pool,
    }
    described.set(tool, entry)
  }
  return entry
}

/** The catalog of every pool that the tree names. An agent's own tools are found by mounting its plugins once. */
export async function catalogs(
  registry: ToolRegistry,
  roster: AgentRoster,
  extraPools: readonly string[],
): Promise<Catalog[]> {
  const tools = registry.definitions.list().map(describe)
  const hidden: [string, string[]][] = []
  for (const { name: agent } of roster.list()) {
    const { scope, release } = await roster.engage(agent)
    if (scope)
      tools.push(...registry.definitions.own(scope).map((tool) => ({ ...describe(tool), agent })))
    const names = registry.definitions
      .list(scope)
      .flatMap(({ name }) => (registry.isRestricted(name, scope) ? [name] : []))
    if (names.length > 0) hidden.push([agent, names])
    release()
  }
  const pools = new Set([
    DEFAULT_POOL,
    ...extraPools,
    ...[...tools, ...roster.list()].flatMap(({ pool }) => pool ?? []),
  ])
  return [...pools].map((pool) => ({
    pool,
    tools: tools.filter((tool) => (tool.pool ?? pool) === pool),
    hidden: Object.fromEntries(hidden),
    agents: roster.list().map(({ name }) => name),
  }))
}
