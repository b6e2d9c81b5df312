import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { SERVICES, type ServiceName } from '@drover/contracts/ids'
import type { Row } from './rows.ts'
import { sources } from './sources.ts'

const NAME = `(?:${SERVICES.flatMap((service) => [`'${service}'`, `"${service}"`]).join('|')})`
const DECLARATION = new RegExp(
  String.raw`^export const service\b[^=\n]*=\s*(${NAME}|\[(?:\s*${NAME},?)+\s*\])(?: as const)?;?[ \t]*(?://.*)?$`,
  'gm',
)

/** The services in a source's `export const service = ...`, if that is a plain name or list. */
export function servicesInSource(source: string): ServiceName[] | undefined {
  const [first, second] = source.replace(/^\uFEFF/, '').matchAll(DECLARATION)
  const value = second ? undefined : first?.[1]
  return value ? SERVICES.filter((service) => value.includes(service)) : undefined
}

/**
 * The services of a row's plugin file, if they can be told without importing it. Other services then
 * never run its code, and do not need the packages that it imports.
 */
export async function declaredServices(row: Row): Promise<readonly ServiceName[] | undefined> {
  const file = resolve(row.nameBase, row.name)
  // The name may be a package's. If it is a missing file's, the import says so.
  const source = await readFile(file, 'utf8').catch(() => undefined)
  if (source === undefined) return undefined
  sources.add(file)
  return servicesInSource(source)
}
