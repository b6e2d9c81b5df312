import { createRequire } from 'node:module'
import { isAbsolute, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { DroverError, messageOf, parseOrThrow } from '@drover/contracts/errors'
import { SERVICES, type ServiceName } from '@drover/contracts/ids'
import { z } from 'zod'
import { type BuiltIn, type PluginModule, type Row, servicesOf } from './rows.ts'

export type Environment = Readonly<Record<string, string | undefined>>

/** A row that is ready to mount: its module imported, its config interpolated and validated. */
export interface LoadedRow {
  row: Row
  module: PluginModule
  config: unknown
}

const Service = z.enum(SERVICES)
const ModuleShape = z.object({
  service: z.union([Service, z.array(Service).min(1)], `export \`service\`: one of ${SERVICES.join(', ')}, or a list of them`),
  apply: z.custom((value) => typeof value === 'function', 'export a function `apply(ctx, config)`'),
})

export function describeRow({ layer, id }: Row): string {
  return `${layer}, row "${id}"`
}

function interpolate(value: unknown, env: Environment, where: string): unknown {
  if (Array.isArray(value)) return value.map((item) => interpolate(item, env, where))
  if (typeof value === 'object' && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, interpolate(item, env, where)]))
  }
  if (typeof value !== 'string') return value
  return value.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const text = env[name]
    if (text === undefined) throw new DroverError('INVALID_CONFIG', `${where}: the variable ${name} is not set`)
    return text
  })
}

async function importPlugin(row: Row): Promise<PluginModule> {
  const { name, nameBase } = row
  try {
    if (name.startsWith('drover-harness/')) throw new Error('Drover has no plugin of that name')
    const path =
      name.startsWith('.') || isAbsolute(name) ? resolve(nameBase, name) : createRequire(join(nameBase, '/')).resolve(name)
    return await import(pathToFileURL(path).href)
  } catch (error) {
    throw new DroverError('INVALID_CONFIG', `${describeRow(row)}: cannot load ${name}: ${messageOf(error)}`, { cause: error })
  }
}

/** Undefined if the row is not for this service. Only the services that mount a row need its variables. */
export async function loadRow(
  row: Row,
  service: ServiceName,
  builtIns: readonly BuiltIn[],
  env: Environment,
): Promise<LoadedRow | undefined> {
  if (row.disabled) return undefined
  const where = describeRow(row)
  const builtIn = builtIns.find(({ name }) => name === row.name)
  if (builtIn && !servicesOf(builtIn.service).includes(service)) return undefined
  const module = await (builtIn ? builtIn.load() : importPlugin(row))
  if (
    !builtIn &&
    !servicesOf(parseOrThrow(ModuleShape, module, 'INVALID_CONFIG', `${where}: ${row.name}`).service).includes(service)
  )
    return undefined
  const config = interpolate(row.config ?? {}, env, where)
  return {
    row,
    module,
    config: module.Config ? parseOrThrow(module.Config, config, 'INVALID_CONFIG', `${where}: config`) : config,
  }
}
