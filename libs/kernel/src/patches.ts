import { readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { DroverError, messageOf, parseOrThrow } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { parse } from 'yaml'
import { z } from 'zod'
import type { BuiltIn, Row } from './rows.ts'

const settings = { config: z.unknown().optional(), disabled: z.boolean().optional() }
const Insertion = z.strictObject({ insert: z.array(z.strictObject({ id: Id, name: z.string().min(1), ...settings })) })
const Replacement = z.strictObject({ id: Id, ...settings })

export function bundleRows(layer: string, plugins: readonly BuiltIn[]): Row[] {
  const base = process.cwd()
  return plugins.flatMap(({ id, name, config, disabled }) =>
    id ? [{ id, name, config, disabled, layer, nameBase: base, configBase: base }] : [],
  )
}

function readPatch(file: string): unknown[] {
  try {
    const entries: unknown = parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file))) ?? []
    if (Array.isArray(entries)) return entries
    throw new Error('a patch is a list: start each entry with "- insert:" or "- id:"')
  } catch (error) {
    throw new DroverError('INVALID_CONFIG', `${file}: ${messageOf(error)}`)
  }
}

/** Returns the rows as the patch file leaves them. */
export function applyPatch(before: readonly Row[], file: string): Row[] {
  const rows = new Map(before.map((row) => [row.id, row]))
  const base = dirname(file)
  for (const [index, entry] of readPatch(file).entries()) {
    const where = `${file}, entry ${index + 1}`
    if (typeof entry === 'object' && entry !== null && 'insert' in entry) {
      for (const row of parseOrThrow(Insertion, entry, 'INVALID_CONFIG', where).insert) {
        const taken = rows.get(row.id)
        if (taken)
          throw new DroverError(
            'INVALID_CONFIG',
            `${where}: ${taken.layer} already has a row "${row.id}". To change it, write "- id: ${row.id}"`,
          )
        rows.set(row.id, { ...row, layer: file, nameBase: base, configBase: base })
      }
    } else {
      const change = parseOrThrow(Replacement, entry, 'INVALID_CONFIG', where)
      const row = rows.get(change.id)
      if (!row)
        throw new DroverError(
          'INVALID_CONFIG',
          `${where}: there is no row "${change.id}". \`drover config\` lists the rows; "- insert:" adds one`,
        )
      rows.set(row.id, { ...row, ...change, layer: file, ...('config' in change && { configBase: base }) })
    }
  }
  return [...rows.values()]
}
