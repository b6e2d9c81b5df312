import { hash } from 'node:crypto'
import type { JsonObject } from '@drover/contracts/content'
import type { ToolSchema } from '@drover/contracts/llm'
import { isObject } from './protocol.ts'

/**
 * A tool name that every provider accepts. It does not depend on other tools, so it is the same in
 * every request.
 */
export function wireName(name: string): string {
  if (/^[A-Za-z_][\w-]{0,63}$/.test(name)) return name
  const readable = name.replace(/[^\w-]/g, '_').replace(/^(?=[\d-])/, '_')
  return `${readable.slice(0, 55)}_${hash('sha256', name).slice(0, 8)}`
}

const UNIONS = ['allOf', 'anyOf', 'oneOf']
const SUBSCHEMAS = new Set([
  ...UNIONS,
  'items',
  'prefixItems',
  'additionalProperties',
  'contains',
  'not',
  'if',
  'then',
  'else',
])
const SCHEMA_MAPS = new Set(['properties', 'patternProperties', 'dependentSchemas'])
/** How many times a recursive definition is inlined. */
const MAX_RECURSION = 2
/** References are no longer inlined once a schema has this many nodes. */
const MAX_NODES = 5000

function pointTo(root: JsonObject, ref: string): unknown {
  if (!ref.startsWith('#')) return undefined
  const keys = ref.split('/').slice(1)
  return keys.reduce<unknown>(
    (node, key) => Object(node)[key.replaceAll('~1', '/').replaceAll('~0', '~')],
    root,
  )
}

/**
 * Providers want one plain object at the root, so a union becomes an object with the fields of all
 * its members.
 */
function flatten(schema: JsonObject): JsonObject {
  const { allOf, anyOf, oneOf, not: _not, enum: _enum, ...rest } = schema
  const members = (union: unknown): JsonObject[] =>
    Array.isArray(union) ? union.filter(isObject).map(flatten) : []
  const required = [schema, ...members(allOf)].flatMap((member) => member.required ?? [])
  const choices = new Map<string, Map<string, unknown>>()
  for (const { properties } of [schema, ...[allOf, anyOf, oneOf].flatMap(members)]) {
    for (const [key, value] of Object.entries(properties ?? {}))
      choices.set(key, (choices.get(key) ?? new Map()).set(JSON.stringify(value), value))
  }
  const fields = [...choices].map(([key, kinds]) => [
    key,
    kinds.size > 1 ? { anyOf: [...kinds.values()] } : [...kinds.values()][0],
  ])
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(fields),
    ...(required.length > 0 && { required: [...new Set(required)] }),
  }
}

/**
 * Converts a schema to a form that providers accept. Returns undefined if it does not describe an
 * object. The result may allow more than the original, which the worker still validates against.
 */
export function wireSchema(root: JsonObject, omit: readonly string[] = []): JsonObject | undefined {
  let nodes = 0
  function visit(node: unknown, refs: readonly string[]): unknown {
    if (Array.isArray(node)) return node.map((item) => visit(item, refs))
    if (!isObject(node)) return node
    nodes++
    const { $ref: ref, $defs: _defs, definitions: _definitions, ...own } = node
    if (typeof ref === 'string') {
      const found = pointTo(root, ref)
      const target = isObject(found) ? found : {}
      const cut = nodes > MAX_NODES || refs.filter((seen) => seen === ref).length >= MAX_RECURSION
      return visit(
        { ...(cut ? target.type !== undefined && { type: target.type } : target), ...own },
        [...refs, ref],
      )
    }
    const schema: JsonObject = {}
    for (const [key, value] of Object.entries(own)) {
      if (omit.includes(key)) continue
      if (SCHEMA_MAPS.has(key))
        schema[key] = Object.fromEntries(
          Object.entries(value ?? {}).map(([name, child]) => [name, visit(child, refs)]),
        )
      else schema[key] = SUBSCHEMAS.has(key) ? visit(value, refs) : value
    }
    if ('const' in own && omit.includes('const')) schema.enum = [own.const]
    if (!Array.isArray(schema.required)) delete schema.required
    if (Array.isArray(schema.items)) Object.assign(schema, { prefixItems: schema.items, items: {} })
    const types = [schema.type].flat()
    if (types.includes('object')) schema.properties ??= {}
    if (types.includes('array') && !isObject(schema.items)) schema.items = {}
    return schema
  }
  const schema = visit(root, []) as JsonObject
  return [schema.type ?? 'object'].flat().includes('object') ? flatten(schema) : undefined
}

/** A request's tools, in a form that providers accept. */
export class Toolset {
  readonly schemas: ToolSchema[] = []
  /** The names of the tools that were left out, because their input is not an object. */
  readonly dropped: string[] = []
  /** The encoder's cache of the list in its protocol's format. */
  json: string | undefined
  readonly #names = new Map<string, string>()

  constructor(tools: readonly ToolSchema[], omit?: readonly string[]) {
    for (const { name, description, inputSchema } of tools) {
      const schema = wireSchema(inputSchema, omit)
      if (schema) this.schemas.push({ name: wireName(name), description, inputSchema: schema })
      else this.dropped.push(name)
      this.#names.set(wireName(name), name)
    }
  }

  /** Maps the name that the model called back to the tool's own name. */
  nameOf(called: string): string {
    return this.#names.get(called) ?? called
  }
}
