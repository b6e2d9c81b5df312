import { DroverError, messageOf, parseOrThrow } from '@drover/contracts/errors'
import type { ServiceName } from '@drover/contracts/ids'
import { z } from 'zod'
import { declaredServices } from './declared-services.ts'
import { importPluginFile } from './plugin-files.ts'
import {
  type PluginModule,
  type Row,
  type RowDefinition,
  serviceSchema,
  servicesOf,
} from './rows.ts'
import { type Environment, interpolate } from './variables.ts'

export type { Environment }

/** A row that is ready to mount: its module imported, its config interpolated and validated. */
export interface LoadedRow {
  row: Row
  module: PluginModule
  config: unknown
}

const ModuleShape = z.object({
  service: serviceSchema('export `service`:'),
  inject: z.array(z.string(), 'export `inject` as a list of names').optional(),
  Config: z
    .custom(
      (value) => typeof Object(value).safeParse === 'function',
      'export `Config` as a zod schema',
    )
    .optional(),
  apply: z.custom((value) => typeof value === 'function', 'export a function `apply(ctx, config)`'),
})
const NoConfig = z.strictObject({}, 'this plugin takes none')

export function describeRow({ layer, id }: Row): string {
  return `${layer}, row "${id}"`
}

async function importPlugin(row: Row): Promise<PluginModule> {
  try {
    if (row.name.startsWith('drover-harness/')) throw new Error('Drover has no plugin of that name')
    return (await importPluginFile(row.name, row.nameBase)) as PluginModule
  } catch (error) {
    // A syntax error's message says what is wrong, and only its stack says where.
    const place =
      error instanceof SyntaxError ? error.stack?.match(/^file:\S+:\d+$/m)?.[0] : undefined
    const why = messageOf(error) + (place ? ` (${place})` : '')
    throw new DroverError(
      'INVALID_CONFIG',
      `${describeRow(row)}: cannot load ${row.name}: ${why}`,
      { cause: error },
    )
  }
}

/**
 * Returns undefined if the row is not for this service. So only the services that mount a row need
 * its environment variables.
 */
export async function loadRow(
  row: Row,
  service: ServiceName,
  builtIns: readonly RowDefinition[],
  env: Environment,
): Promise<LoadedRow | undefined> {
  if (row.disabled) return undefined
  const where = describeRow(row)
  const builtIn = builtIns.find(({ name }) => name === row.name)
  const declared = row.service ?? builtIn?.service ?? (await declaredServices(row))
  if (declared && !servicesOf(declared).includes(service)) return undefined
  const module = await (builtIn ? builtIn.load() : importPlugin(row))
  const owner =
    builtIn ?? parseOrThrow(ModuleShape, module, 'INVALID_CONFIG', `${where}: ${row.name}`)
  const services = servicesOf(owner.service)
  // A service that skipped the import would run without the plugin, which may be a policy.
  if (declared && new Set(services).symmetricDifference(new Set(servicesOf(declared))).size > 0)
    throw new DroverError(
      'INVALID_CONFIG',
      `${where}: ${row.name} is declared for ${servicesOf(declared).join(', ')}, but exports \`service\` as ${services.join(', ')}. Make them the same`,
    )
  if (!services.includes(service)) return undefined
  const schema = module.Config ?? (builtIn && !builtIn.config ? NoConfig : undefined)
  const config = interpolate(row.config ?? {}, schema, env, `${where}: config`)
  return {
    row,
    module,
    config: schema ? parseOrThrow(schema, config, 'INVALID_CONFIG', `${where}: config`) : config,
  }
}

/** Makes rows for the plugins that are listed in a row's config, such as an agent's own plugins. */
export function childRows(
  parent: Row,
  plugins: readonly { name: string; config?: unknown }[],
): Row[] {
  return plugins.map(({ name, config }, index) => ({
    ...parent,
    id: `${parent.id}.plugins[${index}]`,
    name,
    service: undefined,
    config,
    nameBase: parent.configBase,
  }))
}
