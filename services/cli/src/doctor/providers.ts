import type { AgentConfig } from '@drover/contracts/agent'
import { MAIN_LANE } from '@drover/contracts/ids'
import { Host, type HostOptions } from '@drover/kernel/host'
import type { LoadedRow } from '@drover/kernel/load'
import { mountRows } from '@drover/kernel/mount'
import { CATALOG } from '@drover/llm-gateway/providers/catalog'
import { configuredPresets, hasProvider } from '@drover/llm-gateway/providers/configured'
import type { RuntimeContext } from '@drover/runtime/context'
import type { Models } from '@drover/runtime/llm'
import { type Check, ok, warn } from './finding.ts'
import { type Caller, probe } from './probe.ts'

type Options = Pick<HostOptions, 'tree' | 'env' | 'log'>

const PROVIDER_ROW = 'drover-harness/provider'

/** Whether a row may register a provider, and can start without any server. */
function isProvider({ row, module }: LoadedRow): boolean {
  const injects = [...(module.inject ?? [])]
  return (
    ['credentials', 'llm', 'model-providers'].includes(row.id) ||
    row.name === PROVIDER_ROW ||
    (injects.includes('llm') && injects.every((name) => name === 'llm' || name === 'credentials'))
  )
}

/** Mounts a gateway's providers alone. A request without images uses neither the bus nor the store. */
async function mountProviders(
  options: Options,
  rows: readonly LoadedRow[],
): Promise<RuntimeContext> {
  const { root } = new Host({ ...options, service: 'llm-gateway', lane: MAIN_LANE })
  root.provide('bus', {})
  root.provide('store', {})
  await mountRows(root, rows.filter(isProvider))
  return root as RuntimeContext
}

const ANYONE: Caller = { params: {}, tenant: 'default' }

/**
 * The routes that agents use, the models that provider rows name, and the default model of each
 * other provider that has a key.
 */
function routesIn(rows: readonly LoadedRow[], models: Models): Map<string, Caller> {
  const routes = new Map<string, Caller>()
  const add = (route: string | undefined, caller = ANYONE): void => {
    // Only `up` and `run` have the demo model.
    if (route && !route.startsWith('demo/') && !routes.has(route)) routes.set(route, caller)
  }
  const named = (name: string) => rows.filter(({ row }) => row.name === name)
  for (const { config } of named('drover-harness/agent')) {
    const { model = models.defaultRoute(), fallbacks, params, tenants } = config as AgentConfig
    for (const route of [model, ...fallbacks])
      add(route, { params, tenant: tenants?.[0] ?? ANYONE.tenant })
  }
  for (const { row, config } of named(PROVIDER_ROW))
    for (const model of Object.keys((config as { models: object }).models))
      if (!model.endsWith('*')) add(`${row.id}/${model}`)
  for (const { provider, defaultModel } of [...models.adapters.list(), ...models.presets.list()])
    if (defaultModel && !isNamed(provider, routes)) add(`${provider}/${defaultModel}`)
  return routes
}

function isNamed(provider: string, routes: Map<string, Caller>): boolean {
  return routes.keys().some((route) => route.startsWith(`${provider}/`))
}

function notice(name: string, message: string, fix: string): Check {
  return { name, fix, run: async () => warn(message, fix) }
}

function prices(): Check {
  const days = Math.floor((Date.now() - Date.parse(CATALOG.date)) / 86_400_000)
  const message = `the catalog is of ${CATALOG.date}, ${days} days ago`
  return { name: 'prices', fix: '', run: async () => ok(message) }
}

/** One check for each configured route. `rows` are llm-gateway's. */
export async function providers(options: Options, rows: readonly LoadedRow[]): Promise<Check[]> {
  const { env, tree } = options
  const ctx = await mountProviders(options, rows)
  const { models } = ctx.llm
  const routes = routesIn(rows, models)
  if (!hasProvider(env, tree.rows) && routes.size === 0) {
    const fix =
      'Set DEEPSEEK_API_KEY, OPENAI_API_KEY or ANTHROPIC_API_KEY. Until then, `up` and `run` use a demo.'
    return [notice('providers', 'none is set up', fix)]
  }
  const builtIn = new Set(tree.builtIns.map(({ name }) => name))
  const hasPlugins = rows.some(
    (loaded) =>
      (!builtIn.has(loaded.row.name) && !isProvider(loaded)) ||
      (loaded.config as Partial<AgentConfig> | undefined)?.plugins?.length,
  )
  const idle = new Set([
    ...configuredPresets(env),
    ...models.adapters.list().map(({ provider }) => provider),
  ])
  return [
    ...routes.entries().map(([name, caller]): Check => {
      const [provider = ''] = name.split('/')
      const fix = 'Correct the route, in DROVER_MODEL or in its agent.'
      return hasPlugins && !models.find(provider)
        ? notice(name, 'not tested', `Unless a plugin registers "${provider}", correct the route.`)
        : { name, fix, run: () => probe(ctx, name, caller) }
    }),
    ...[...idle]
      .filter((provider) => !isNamed(provider, routes))
      .map((provider) =>
        notice(provider, 'no route names it', `To test it, set DROVER_MODEL=${provider}/MODEL.`),
      ),
    prices(),
  ]
}
