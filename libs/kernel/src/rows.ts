import type { Context } from '@deepseek-ai/cordis'
import type { ServiceName } from '@drover/contracts/ids'
import type { z } from 'zod'

/** What a plugin's module exports. */
export interface PluginModule {
  /** The services that mount it. A bundle may say so instead, which spares the others the import. */
  service?: ServiceName | readonly ServiceName[]
  inject?: readonly string[]
  Config?: z.ZodType
  apply(ctx: Context, config: never): unknown
}

/** A plugin that ships with Drover, as its bundle lists it. */
export interface RowDefinition {
  /** The row's id. Without one the plugin has no row of its own, and patches insert it by name. */
  id?: string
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
  config?: unknown
  disabled?: boolean
  /** The layer that last set the row: a bundle's name, or a file's path. */
  layer: string
  /** The folder that relative paths in `name` start from. */
  nameBase: string
  /** The same for `config`, which a later layer may have replaced. */
  configBase: string
}

export interface Tree {
  rows: readonly Row[]
  builtIns: readonly RowDefinition[]
}

export function servicesOf(service: ServiceName | readonly ServiceName[]): readonly ServiceName[] {
  return typeof service === 'string' ? [service] : service
}

/** A bundle's rows for some services, by id. Each plugin is named `drover-harness/<id>`. */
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

export type BuiltIn = RowDefinition
