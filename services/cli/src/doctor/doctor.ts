import type { ConnectionOptions } from '@drover/bus/connection'
import { messageOf, parseOrThrow } from '@drover/contracts/errors'
import { MAIN_LANE, SERVICES, type ServiceName } from '@drover/contracts/ids'
import { Host } from '@drover/kernel/host'
import type { Environment, LoadedRow } from '@drover/kernel/load'
import { proxyGlobalFetch } from '@drover/kernel/network/clients'
import type { Tree } from '@drover/kernel/rows'
import type { StreamsConfig } from '@drover/session-store/work/streams'
import { pino } from 'pino'
import { z } from 'zod'
import { masked } from '../masking.ts'
import type { TreeOptions } from '../options.ts'
import { serviceEnvironment, servicesIn, treeOf } from '../tree.ts'
import { type Check, fail, ok, warn } from './finding.ts'
import { issuers } from './issuers.ts'
import { nats } from './nats.ts'
import { providers } from './providers.ts'
import { proxy } from './proxy.ts'
import { sandbox } from './sandbox.ts'
import { postgres, privateServers, redis } from './servers.ts'

const MAX_NAME_COLUMN = 32

/**
 * Checks of the servers that `serve` would use. If none is configured, checks of the programs that
 * `up` would start.
 */
function servers(
  services: readonly ServiceName[],
  rows: readonly LoadedRow[],
  env: Environment,
): Check[] {
  const configOf = <Config = Partial<ConnectionOptions>>(id: string) =>
    rows.find(({ row }) => row.id === id)?.config as Config | undefined
  const natsUrl = configOf('bus')?.url ?? env.DROVER_NATS_URL
  const databaseUrl = configOf('postgres')?.url ?? env.DROVER_DATABASE_URL
  const redisUrl = configOf('redis')?.url ?? env.DROVER_REDIS_URL
  if (!natsUrl && !databaseUrl && !redisUrl) return privateServers()
  const unset = (name: string, variable: string, verdict = fail): Check => ({
    name,
    fix: '',
    run: async () => verdict(`${variable} is not set`, 'Set it to the URL of the server.'),
  })
  const streams = configOf<StreamsConfig>('streams')
  const checks = [
    natsUrl
      ? nats(
          { domain: env.DROVER_NATS_DOMAIN, ...configOf('bus'), url: natsUrl },
          streams ? 'session-store' : (services[0] ?? ''),
          streams,
        )
      : unset('NATS', 'DROVER_NATS_URL'),
  ]
  if (services.includes('session-store'))
    checks.push(
      databaseUrl ? postgres(databaseUrl, env) : unset('PostgreSQL', 'DROVER_DATABASE_URL'),
    )
  if (services.includes('api') || services.includes('llm-gateway'))
    checks.push(redisUrl ? redis(redisUrl) : unset('Redis', 'DROVER_REDIS_URL', warn))
  return checks
}

/**
 * Prints a line for each check, and resolves with the exit code. It starts no server and changes
 * nothing, but it sends each model one small request.
 */
export async function doctor(
  names: string[],
  options: TreeOptions & { json?: boolean },
): Promise<number> {
  const named = names.map((name) =>
    parseOrThrow(z.enum(SERVICES), name, 'INVALID_CONFIG', `the service "${name}"`),
  )
  const env = serviceEnvironment()
  const log = pino({ level: 'silent' })
  const composing = Promise.try(() => treeOf(options))
  const tree: Tree | undefined = await composing.catch(() => undefined)
  const services = named.length > 0 ? named : servicesIn(tree ?? { rows: [], builtIns: [] })
  const loading = composing.then((tree) =>
    Promise.all(
      services.map((service) => new Host({ service, lane: MAIN_LANE, tree, env, log }).load()),
    ),
  )
  const loaded = await loading.catch(() => [])
  const rows = loaded.flat()
  const gatewayRows = loaded[services.indexOf('llm-gateway')]
  const routes = tree && gatewayRows ? providers({ tree, env, log }, gatewayRows) : undefined

  const checks: Check[] = [
    {
      name: 'config',
      fix: 'Fix that row or variable. `drover config` prints the whole tree.',
      async run() {
        // The issuers' checks, which start after this one, go out as `api` does.
        proxyGlobalFetch(env)
        await Promise.all([loading, routes])
        return ok(`every row loads, on Node ${process.versions.node}`)
      },
    },
    ...servers(services, rows, env),
    ...proxy(rows, env),
    ...issuers(rows),
    ...(services.includes('tool-executor') ? [sandbox(rows, env)] : []),
    ...((await routes?.catch(() => [])) ?? []),
  ]
  const findings = await Promise.all(
    checks.map(async ({ name, run, fix }) => ({
      name,
      ...(await run().catch((error: unknown) =>
        fail(masked(messageOf(error), env) as string, fix),
      )),
    })),
  )
  if (options.json) console.log(JSON.stringify(findings, null, 2))
  const width = Math.min(Math.max(12, ...findings.map(({ name }) => name.length)), MAX_NAME_COLUMN)
  for (const { status, name, message, fix } of options.json ? [] : findings)
    console.log(
      `${status.padEnd(4)}  ${name.padEnd(width)}  ${message}${fix ? `\n${' '.repeat(width + 8)}${fix}` : ''}`,
    )
  return findings.some(({ status }) => status === 'fail') ? 1 : 0
}
