import { hash } from 'node:crypto'
import { messageOf } from '@drover/contracts/errors'
import { DEFAULT_POOL } from '@drover/contracts/ids'
import { PublishCatalog } from '@drover/contracts/store'
import type { Catalog, CatalogTool } from '@drover/contracts/tools'
import { type AgentRoster, runPeriodically, type ToolDefinition } from '@drover/plugin'
import type { RuntimeContext } from '@drover/runtime/context'
import { inputSchemaOf } from '@drover/runtime/tool-definition'
import type { ToolRegistry } from '@drover/runtime/tools'

const described = new WeakMap<ToolDefinition, CatalogTool>()

/** The tool's catalog entry. Its `hash` identifies the version of the input schema. */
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
      usesWorkspace: tool.usesWorkspace,
      pool,
      instructions: tool.instructions,
    }
    described.set(tool, entry)
  }
  return entry
}

/** Whether the tool takes a call that was made against the input schema with this hash. */
export function takesCallsOf(tool: ToolDefinition | undefined, hash: string): boolean {
  return !!tool && (describe(tool).hash === hash || !!tool.earlierHashes?.includes(hash))
}

/** Hundreds of tools may have the same instructions, so a catalog holds each text once. */
function shareInstructions(tools: CatalogTool[]): Pick<Catalog, 'tools' | 'instructions'> {
  const positions = Map.groupBy(tools.keys(), (at) => tools[at]?.instructions)
  const instructions = [...positions].flatMap(([text, tools]) => (text ? { text, tools } : []))
  if (instructions.length === 0) return { tools }
  return { tools: tools.map(({ instructions: _, ...tool }) => tool), instructions }
}

/**
 * Builds the catalog of every configured pool. It mounts each agent's plugins once, to find that
 * agent's own tools.
 */
async function catalogs(
  registry: ToolRegistry,
  roster: AgentRoster,
  extraPools: readonly string[],
): Promise<Catalog[]> {
  const tools = registry.own(undefined).map(describe)
  const hidden: [string, string[]][] = []
  for (const { name: agent } of roster.list()) {
    const { scope, release } = await roster.engage(agent)
    if (scope) tools.push(...registry.own(scope).map((tool) => ({ ...describe(tool), agent })))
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
    ...shareInstructions(tools.filter((tool) => (tool.pool ?? pool) === pool)),
    hidden: Object.fromEntries(hidden),
    agents: roster.list().map(({ name }) => name),
  }))
}

/**
 * Sends session-store the catalog of each of `pools`, or of every pool, and again whenever the
 * tools change. The worker is not ready until the store has accepted them.
 */
export function publishCatalogs(
  ctx: RuntimeContext,
  pools: readonly string[] | undefined,
  onPublished: (pool: string) => void,
): void {
  const { store, roster, host } = ctx
  const { registry } = ctx.tools
  let published: string | undefined
  let refusal: string | undefined
  // If an agent's plugin cannot start, fail the worker's start and not each of that agent's calls.
  ctx.on('service/start', async () => void (await catalogs(registry, roster, [])))
  ctx.on(
    'service/ready',
    () => refusal ?? (published ? undefined : 'its tools are not published yet'),
  )
  runPeriodically(ctx, 250, 'publishing tools', async () => {
    const version = `${registry.definitions.version} ${registry.restrictions.version}`
    if (version === published) return
    for (const catalog of await catalogs(registry, roster, pools ?? [])) {
      const { pool } = catalog
      if (pools && !pools.includes(pool)) continue
      await store.ask(undefined, PublishCatalog, catalog, host.stopping).catch((cause: unknown) => {
        refusal = `session-store refused the tools of the pool "${pool}": ${messageOf(cause)}`
        throw new Error(refusal, { cause })
      })
      onPublished(pool)
    }
    published = version
    refusal = undefined
  })
}
