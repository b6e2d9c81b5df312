/**
 * Rewrites a schema as JSON Schema 2020-12. It may be in an earlier draft, in OpenAPI's dialect, or
 * as a generator in Go, PHP or Python wrote it.
 */
import type { JsonObject } from '@drover/contracts/content'
import { isPlainObject } from '@drover/contracts/json'

const SCHEMAS = new Set([
  'additionalItems',
  'additionalProperties',
  'contains',
  'else',
  'if',
  'items',
  'not',
  'propertyNames',
  'then',
  'unevaluatedItems',
  'unevaluatedProperties',
])
const SCHEMA_LISTS = new Set(['allOf', 'anyOf', 'oneOf', 'prefixItems', 'items'])
/** `components` is OpenAPI's place for definitions. It has them under `schemas`. */
const DEFINITIONS = ['$defs', 'definitions', 'components']
const SCHEMA_MAPS = new Set([
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
  'properties',
  'schemas',
])
/** Keywords that say nothing about which values are valid. */
const NEUTRAL = new Set(['$id', '$anchor', 'title', 'description', 'default', ...DEFINITIONS])
/** Keywords besides `type` and `enum` that can refuse `null`. */
const COMBINERS = ['$ref', 'allOf', 'anyOf', 'oneOf', 'not', 'if', 'const']

const TYPE_NAMES = new Map(
  Object.entries({
    bool: 'boolean',
    dict: 'object',
    double: 'number',
    float: 'number',
    int: 'integer',
    list: 'array',
    long: 'integer',
    str: 'string',
  }),
)

function mapValues(
  object: JsonObject,
  change: (value: unknown, key: string) => unknown,
): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))
}

function pick(object: JsonObject, keeps: (key: string, value: unknown) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key, value]) => keeps(key, value)))
}

/** A copy of the schema, with `change` applied to each schema directly inside it. */
export function mapChildren(schema: JsonObject, change: (child: unknown) => unknown): JsonObject {
  return mapValues(schema, (value, key) => {
    if (SCHEMA_LISTS.has(key) && Array.isArray(value)) return value.map((child) => change(child))
    if (SCHEMA_MAPS.has(key) && isPlainObject(value))
      return mapValues(value, (child) => change(child))
    if (key === 'components' && isPlainObject(value)) return mapChildren(value, change)
    return SCHEMAS.has(key) ? change(value) : value
  })
}

const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0

/** Go and Python write an unset keyword as `null`, and PHP writes an empty map as `[]`. */
function isSet(key: string, value: unknown): boolean {
  if (key === 'const' || key === 'default') return true
  const isSchema = SCHEMAS.has(key) || SCHEMA_LISTS.has(key) || SCHEMA_MAPS.has(key)
  return value !== null && !(isSchema && isEmptyList(value))
}

function upgradeType(schema: JsonObject): void {
  if (schema.type === undefined) return
  const types = [schema.type].flat().map((type) => {
    const name = String(type).toLowerCase()
    return TYPE_NAMES.get(name) ?? name
  })
  if (types.includes('any')) delete schema.type
  else schema.type = Array.isArray(schema.type) ? [...new Set(types)] : types[0]
}

/** In draft 4, `exclusiveMinimum` is a flag on `minimum`. */
function upgradeBounds(schema: JsonObject): void {
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (schema[flag] === true && bound in schema) {
      schema[flag] = schema[bound]
      delete schema[bound]
    } else if (typeof schema[flag] === 'boolean') delete schema[flag]
  }
}

function upgradeTuple(schema: JsonObject): void {
  if (!Array.isArray(schema.items)) return
  schema.prefixItems = schema.items
  if ('additionalItems' in schema) schema.items = schema.additionalItems
  else delete schema.items
  delete schema.additionalItems
}

/** In draft 3 and in Swagger's parameters, each property says whether it is required. */
function upgradeRequired(schema: JsonObject): void {
  if (typeof schema.required === 'boolean') delete schema.required
  const flagged = pick(Object(schema.properties), (_, child) => Object(child).required === true)
  const names = [schema.required ?? [], Object.keys(flagged)].flat()
  if (names.length > 0) schema.required = [...new Set(names)]
}

function upgradeReferences(schema: JsonObject): void {
  const [, fragment] = typeof schema.$id === 'string' ? schema.$id.split('#') : []
  if (fragment) {
    // Generators also write a schema's own path here, which names nothing new.
    if (/^[a-z_][\w.-]*$/i.test(fragment)) schema.$anchor = fragment
    delete schema.$id
  }
  if (schema.$recursiveRef) schema.$ref = schema.$recursiveRef
  if (typeof schema.$ref === 'string')
    schema.$ref = schema.$ref.replace(/(?<!\/properties)\/items(?=\/\d+(?:\/|$))/g, '/prefixItems')
  for (const key of ['id', '$schema', '$recursiveRef', '$recursiveAnchor']) delete schema[key]
}

/** What OpenAPI 3.0 means by `nullable`. */
function orNull(schema: JsonObject): JsonObject {
  if (COMBINERS.some((key) => key in schema)) {
    const anyOf = [pick(schema, (key) => !NEUTRAL.has(key)), { type: 'null' }]
    return { ...pick(schema, (key) => NEUTRAL.has(key)), anyOf }
  }
  return mapValues(schema, (value, key) =>
    key === 'type' || key === 'enum'
      ? [...new Set([value, key === 'type' ? 'null' : null].flat())]
      : value,
  )
}

/** The schema in draft 2020-12. What is wrong in every dialect stays wrong. */
export function upgradeSchema(root: JsonObject): JsonObject {
  const draft = Number(/draft-0(\d)/.exec(String(root.$schema))?.[1] ?? Infinity)

  function upgrade(node: JsonObject): JsonObject {
    const { nullable, 'x-nullable': swaggerNullable, ...set } = pick(node, isSet)
    // Up to draft 7, the keywords beside a reference have no effect.
    const isReference = draft <= 7 && node !== root && '$ref' in set
    const schema = isReference ? pick(set, (key) => key === '$ref' || NEUTRAL.has(key)) : set
    upgradeType(schema)
    upgradeBounds(schema)
    upgradeTuple(schema)
    upgradeRequired(schema)
    if (draft <= 4 && typeof schema.id === 'string' && (node === root || schema.id.includes('#')))
      schema.$id = schema.id
    upgradeReferences(schema)
    // Other dialects give these notes another form.
    if (!Array.isArray(schema.examples)) delete schema.examples
    if (typeof schema.deprecated !== 'boolean') delete schema.deprecated
    if (Array.isArray(schema.enum)) schema.enum = [...new Set(schema.enum)]
    const upgraded = mapChildren(schema, (child) => {
      if (child === null || isEmptyList(child)) return {}
      return isPlainObject(child) ? upgrade(child) : child
    })
    return nullable === true || swaggerNullable === true ? orNull(upgraded) : upgraded
  }
  return upgrade(root)
}
