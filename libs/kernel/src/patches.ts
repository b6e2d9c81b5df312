import { dirname } from 'node:path'
import { DroverError, messageOf, parseOrThrow } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { z } from 'zod'
import { type Row, type RowDefinition, serviceSchema } from './rows.ts'
import { sources } from './sources.ts'
import { parseYaml } from './yaml.ts'

const settings = {
  config: z.unknown().optional(),
  disabled: z.boolean('must be true or false').optional(),
}
const Insertion = z.strictObject({
  insert: z.array(z.unknown(), 'must be a list: start each row with "- id:"').nullable(),
})
const NewRow = z.strictObject({
  id: Id,
  name: z.string().trim().min(1),
  service: serviceSchema('give').optional(),
  ...settings,
})
const Replacement = z.strictObject({ id: Id, ...settings })

export function bundleRows(layer: string, plugins: readonly RowDefinition[]): Row[] {
  const base = process.cwd()
  return plugins.flatMap(({ id, name, config, disabled }) =>
    id ? [{ id, name, config, disabled, layer, nameBase: base, configBase: base }] : [],
  )
}

function parsePatch(text: string): unknown[] {
  return parseYaml(text).flatMap((entries) => {
    if (Array.isArray(entries)) return entries
    throw new Error('a patch is a list: start each entry with "- insert:" or "- id:"')
  })
}

function readPatch(file: string): unknown[] {
  const text = sources.read(file)
  try {
    if (/\.[cm]?[jt]s$/i.test(file))
      throw new Error(
        'this is a plugin, and a patch is YAML. Name it in a row: - insert: [{ id: mine, name: ./plugin.ts }]',
      )
    return parsePatch(text)
  } catch (error) {
    throw new DroverError('INVALID_CONFIG', `${file}: ${messageOf(error)}`)
  }
}

function placeOf(file: string, position: string, entry: unknown): string {
  const { id } = Object(entry)
  return typeof id === 'string' ? `${file}, row "${id}"` : `${file}, ${position}`
}

/** Applies a patch file to the rows. Changes to the ids in `leftOut` are ignored. */
export function applyPatch(
  before: readonly Row[],
  file: string,
  leftOut: ReadonlySet<string> = new Set(),
): Row[] {
  const rows = new Map(before.map((row) => [row.id, row]))
  const base = dirname(file)
  for (const [index, entry] of readPatch(file).entries()) {
    const where = placeOf(file, `entry ${index + 1}`, entry)
    if ('insert' in Object(entry)) {
      for (const [at, item] of (
        parseOrThrow(Insertion, entry, 'INVALID_CONFIG', where).insert ?? []
      ).entries()) {
        const place = placeOf(file, `entry ${index + 1}, row ${at + 1}`, item)
        const row = parseOrThrow(NewRow, item, 'INVALID_CONFIG', place)
        const taken = rows.get(row.id)
        if (taken)
          throw new DroverError(
            'INVALID_CONFIG',
            `${place}: ${taken.layer} already has a row "${row.id}". Pick another id or, to change that row, write "- id: ${row.id}" outside the insert`,
          )
        rows.set(row.id, { ...row, layer: file, nameBase: base, configBase: base })
      }
    } else {
      if ('name' in Object(entry))
        throw new DroverError(
          'INVALID_CONFIG',
          `${where}: name: only a new row has one. Put the row under "- insert:"`,
        )
      const change = parseOrThrow(Replacement, entry, 'INVALID_CONFIG', where)
      const row = rows.get(change.id)
      if (row)
        rows.set(row.id, {
          ...row,
          ...change,
          layer: file,
          ...('config' in change && { configBase: base }),
        })
      else if (!leftOut.has(change.id))
        throw new DroverError(
          'INVALID_CONFIG',
          `${where}: there is no row "${change.id}". \`drover config\` lists the rows; "- insert:" adds one`,
        )
      if (Object.keys(change).length === 1)
        throw new DroverError(
          'INVALID_CONFIG',
          `${where}: it changes nothing. Give config or disabled`,
        )
    }
  }
  return [...rows.values()]
}
