import { z } from 'zod'

type Schema = z.core.JSONSchema.BaseSchema

const code = (text: string): string => `\`${text}\``
const asSchema = (value: unknown): Schema | undefined =>
  typeof value === 'object' && value !== null ? (value as Schema) : undefined

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n')
}

function typeOf(schema: Schema): string {
  const choices = schema.anyOf ?? schema.oneOf
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const])
  const [items, entries] = [asSchema(schema.items), asSchema(schema.additionalProperties)]
  if (values) return values.map((value) => code(String(value))).join(', ')
  if (choices) return [...new Set(choices.map(typeOf))].join(' or ')
  if (schema.type === 'array') return items ? `list of ${typeOf(items)}` : 'list'
  if (entries && !schema.properties)
    return Object.keys(entries).length > 0 ? `map of ${typeOf(entries)}` : 'object'
  return schema.type ? [schema.type].flat().join(' or ') : 'any'
}

interface Field {
  type: string
  /** The default as JSON, `required`, or nothing. */
  presence: string
  meaning: string
}

/** The fields of a union's branches are listed together, and are required only if every branch requires them. */
function collect(schema: Schema, path: string, fields: Map<string, Field>): void {
  const branches = schema.anyOf ?? schema.oneOf ?? [schema]
  const objects = branches.filter(({ properties }) => properties)
  for (const branch of branches) {
    const [items, entries] = [asSchema(branch.items), asSchema(branch.additionalProperties)]
    if (branch !== schema && !branch.properties) collect(branch, path, fields)
    else if (items) collect(items, `${path}[]`, fields)
    else if (entries && !branch.properties) collect(entries, path ? `${path}.*` : '*', fields)
    for (const [name, value] of Object.entries(branch.properties ?? {})) {
      const [field, at] = [asSchema(value) ?? {}, path ? `${path}.${name}` : name]
      const shown =
        field.default !== undefined && !/^(\{\}|\[\])$/.test(JSON.stringify(field.default))
      const required = objects.every((object) => object.required?.includes(name)) ? 'required' : ''
      const known = fields.get(at)
      fields.set(at, {
        type:
          known && known.type !== typeOf(field) ? `${known.type}, ${typeOf(field)}` : typeOf(field),
        presence: shown ? code(JSON.stringify(field.default)) : required,
        meaning: field.description ?? known?.meaning ?? '',
      })
      collect(field, at, fields)
    }
  }
}

/** A row for each field, nested ones included: its path, its type, its default or `required`, and its meaning. */
export function fieldsOf(schema: z.ZodType): string[][] {
  const fields = new Map<string, Field>()
  collect(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), '', fields)
  return [...fields].map(([path, { type, presence, meaning }]) => [
    code(path),
    type,
    presence,
    meaning,
  ])
}
