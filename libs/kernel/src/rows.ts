import type { Context } from '@deepseek-ai/cordis'
import { SERVICES, type ServiceName } from '@drover/contracts/ids'
import { z } from 'zod'

/** What a plugin's module exports. */
export interface PluginModule {
  /** The services to run in. If a bundle declares this instead, other services skip the import. */
  service?: ServiceName | readonly ServiceName[]
  inject?: readonly string[]
  Config?: z.ZodType
  apply(ctx: Context, config: never): unknown
}

/** A plugin as a bundle lists it: where it runs, how to import it, and its default row. */
export interface RowDefinition {
  /** The id of its default row. Without one, the plugin runs only if a patch inserts it by name. */
  id?: string
  /** The name that a patch uses to refer to the plugin. */
  name: string
  service: ServiceName | readonly ServiceName[]
  load(): Promise<PluginModule>
  config?: unknown
  disabled?: boolean
}

/** One row of the composed tree. */
export interface Row {
  id: string
  name: string
  /** The services that load it. The others need neither its file nor its packages. */
  service?: ServiceName | readonly ServiceName[]
  config?: unknown
  disabled?: boolean
  /** The layer that last set the row: a bundle's name, or a file's path. */
  layer: string
  /** The folder that relative paths in `name` start from. */
  nameBase: string
  /** The folder that relative paths in `config` start from. A later layer may have set it. */
  configBase: string
}

export interface Tree {
  rows: readonly Row[]
  builtIns: readonly RowDefinition[]
}

/** The schema of `service`. Its error starts with `advice`. */
export function serviceSchema(advice: string) {
  const name = z.enum(SERVICES)
  return z.union(
    [name, z.array(name).min(1)],
    `${advice} one of ${SERVICES.join(', ')}, or a list of them`,
  )
}

export function servicesOf(service: ServiceName | readonly ServiceName[]): readonly ServiceName[] {
  return typeof service === 'string' ? [service] : service
}

/**
 * Defines one row for each entry of `plugins`, in the given services. The key is the row's id, and
 * the plugin is named `drover-harness/<id>`.
 */
export function rowsOf(
  service: RowDefinition['service'],
  plugins: Record<string, RowDefinition['load']>,
): RowDefinition[] {
  return Object.entries(plugins).map(([id, load]) => ({
    id,
    name: `drover-harness/${id}`,
    service,
    load,
  }))
}
