import { setTimeout as sleep } from 'node:timers/promises'
import type { Agent } from '@drover/contracts/agent'
import { DroverError } from '@drover/contracts/errors'
import { DEFAULT_POOL } from '@drover/contracts/ids'
import { GetCatalogs } from '@drover/contracts/store'
import type { Catalog, CatalogTool } from '@drover/contracts/tools'
import { isGranted, isGrantedToCaller, matchesAny, runPeriodically } from '@drover/plugin'
import type { RuntimeContext } from '@drover/runtime/context'
import { z } from 'zod'

export const inject = ['bus', 'store', 'tools']

export const Config = z.strictObject({
  waitForPool: z
    .boolean()
    .default(true)
    .describe(
      "Make a turn wait until its agent's pool has published its tools. Turn off to run with no tool-executor",
    ),
})

/** How long to wait for a pool's tools. Enough for workers that start together with the loop. */
const POOL_TIMEOUT_MS = 5000

/** No worker of the agent's pool has published its tools yet. The turn waits, and does not fail. */
export class PoolUnpublished extends Error {
  readonly pool: string

  constructor(pool: string) {
    super(`the pool "${pool}" has not published its tools`)
    this.pool = pool
  }
}

/** The agent's tools, each with its pool. Their fixed order keeps providers' caches valid. */
export function visibleTools(catalogs: readonly Catalog[], agent: Agent): CatalogTool[] {
  const home = agent.pool ?? DEFAULT_POOL
  const tools = new Map<string, CatalogTool>()
  for (const { pool, tools: published, hidden, instructions } of catalogs) {
    for (const [at, tool] of published.entries()) {
      const served = (tool.pool ?? home) === pool && (tool.agent ?? agent.name) === agent.name
      const shown =
        isGranted(agent, tool) &&
        !(Object.hasOwn(hidden, agent.name) && hidden[agent.name]?.includes(tool.name))
      if (served && shown && !tools.get(tool.name)?.agent)
        tools.set(tool.name, {
          ...tool,
          pool: pool === DEFAULT_POOL ? undefined : pool,
          instructions: instructions?.find(({ tools }) => tools.includes(at))?.text,
        })
    }
  }
  return [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1))
}

/** A registered tool keeps its name, even if it came after the caller's. */
function withCallers(
  tools: readonly CatalogTool[],
  callers: readonly CatalogTool[],
  agent: Agent,
): CatalogTool[] {
  const taken = new Set(tools.map(({ name }) => name))
  const added = callers.filter(({ name }) => !taken.has(name) && isGrantedToCaller(agent, name))
  return [...tools, ...added]
}

/**
 * Throws if `tools.ask` or `tools.deny` names a tool that is neither published nor `optional`,
 * because a misspelt name would leave the real tool unguarded.
 */
function checkGuarded(catalogs: readonly Catalog[], agent: Agent, optional: string[]): void {
  const known = new Set(catalogs.flatMap(({ tools }) => tools.map(({ name }) => name)))
  for (const list of ['ask', 'deny'] as const) {
    const unknown = agent.tools[list]?.find(
      (name) => !known.has(name) && !name.endsWith('*') && !matchesAny(optional, name),
    )
    if (!unknown) continue
    // During a rollout, the tool may arrive with newer workers that have this agent.
    const outdated = catalogs.find(
      ({ pool, agents }) =>
        pool === (agent.pool ?? DEFAULT_POOL) && agents?.includes(agent.name) === false,
    )
    if (outdated) throw new PoolUnpublished(outdated.pool)
    throw new DroverError(
      'INVALID_CONFIG',
      `the agent "${agent.name}" has "${unknown}" in tools.${list}, and there is no such tool. If the caller runs it, name it in callerTools.allow`,
    )
  }
}

/** Provides `ctx.catalog`, a cache of the tools that the workers have published. */
export function apply(ctx: RuntimeContext, config: z.infer<typeof Config>): void {
  const { bus, store, host, log } = ctx
  const { registry } = ctx.tools
  let published = {
    json: '',
    catalogs: [] as Catalog[],
    byAgent: new WeakMap<Agent, readonly CatalogTool[]>(),
  }
  let current: Promise<void> | undefined
  const timedOut = new Set<string>()
  const isPublished = (pool: string): boolean =>
    published.catalogs.some((catalog) => catalog.pool === pool)

  async function fetch(): Promise<void> {
    const catalogs = await store.ask(undefined, GetCatalogs, {})
    const json = JSON.stringify(catalogs)
    if (json !== published.json) published = { json, catalogs, byAgent: new WeakMap() }
  }

  async function awaitPool(pool: string): Promise<void> {
    for (
      const deadline = Date.now() + POOL_TIMEOUT_MS;
      !isPublished(pool);
      await sleep(25, undefined, { ref: false })
    ) {
      if (Date.now() < deadline) continue
      if (!timedOut.has(pool))
        log.warn(
          `a turn waits for the pool "${pool}" to publish its tools: start one of its tool-executors`,
        )
      timedOut.add(pool)
      throw new PoolUnpublished(pool)
    }
  }

  const refresh = (): void => {
    current = fetch().catch((err: unknown) =>
      log.warn({ err }, 'the tool catalogs could not be read'),
    )
  }
  ctx.effect(() => bus.onCatalogChange(refresh))
  runPeriodically(ctx, 3000, 'the refresh of tool catalogs', fetch)

  ctx.provide('catalog', {
    checkPool({ pool = DEFAULT_POOL }) {
      if (timedOut.has(pool) && !isPublished(pool)) throw new PoolUnpublished(pool)
    },
    async toolsOf(agent, scope, callers) {
      if (!current) refresh()
      await current
      let tools = published.byAgent.get(agent)
      if (!tools) {
        if (config.waitForPool) {
          await awaitPool(agent.pool ?? DEFAULT_POOL)
          const optional = [
            ...agent.callerTools.allow.filter((name) => name !== '*'),
            ...(callers ?? []).map(({ name }) => name),
          ]
          host.hooks.notify('catalog/optional-tools', scope, optional)
          checkGuarded(published.catalogs, agent, optional)
        }
        tools = visibleTools(published.catalogs, agent)
        // A check that relied on one turn's tools says nothing about the next turn.
        if (!callers?.some(({ name }) => [...agent.tools.ask, ...agent.tools.deny].includes(name)))
          published.byAgent.set(agent, tools)
      }
      if (callers) tools = withCallers(tools, callers, agent)
      return registry.restrictions.list(scope).length > 0
        ? tools.filter(({ name }) => !registry.isRestricted(name, scope))
        : tools
    },
  })
}
