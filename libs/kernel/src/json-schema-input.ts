/**
 * Reads the JSON Schema of a tool that another program runs. Whoever uses the tool cannot correct
 * its schema, and that program has the last word on its arguments. So a rule that cannot be applied
 * is left out.
 */
import { unescape as unescapeUri } from 'node:querystring'
import type { JsonObject } from '@drover/contracts/content'
import { ExactNumber, isPlainObject, mapLeaves, roundNumbers } from '@drover/contracts/json'
import type { ErrorObject, ValidateFunction } from 'ajv/dist/2020.js'
import { z } from 'zod'
import { mapChildren, upgradeSchema } from './json-schema-dialects.ts'
import { compile, explain, flawsOf } from './json-schema-drafts.ts'
import { compilePattern } from './json-schema-patterns.ts'

const MAX_ISSUES = 1000

/** The fields of a tool's definition that describe its arguments. */
export interface ToolInput {
  /** Checks arguments, and passes them on unchanged. */
  input: z.ZodType<JsonObject>
  /** Valid in draft 2020-12, since providers refuse a whole request for one invalid schema. */
  inputSchema: JsonObject
}

function keysOf(pointer: string): string[] {
  const keys = pointer.split('/').slice(1)
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
}

function valueAt(root: unknown, keys: readonly string[]): unknown {
  return keys.reduce(
    (node, key) => (Object.hasOwn(Object(node), key) ? Object(node)[key] : undefined),
    root,
  )
}

function nearest<Value>(value: Value): Value {
  return mapLeaves(value, (leaf) =>
    leaf instanceof ExactNumber ? Number(leaf.source) : leaf,
  ) as Value
}

function leadsSomewhere(root: JsonObject, ref: string): boolean {
  if (!ref.startsWith('#/')) return ref.startsWith('#')
  return valueAt(root, keysOf(ref).map(unescapeUri)) !== undefined
}

/** Copies the schema, less its broken references, and with a bare type name made a schema. */
function tidy(root: JsonObject, node: unknown): unknown {
  if (typeof node === 'string') return upgradeSchema({ type: node })
  if (!isPlainObject(node)) return node
  const schema = mapChildren(node, (child) => tidy(root, child))
  if (typeof schema.$ref === 'string' && !leadsSomewhere(root, schema.$ref)) delete schema.$ref
  if (Array.isArray(schema.enum) && schema.enum.length === 0) delete schema.enum
  return schema
}

/** Deletes each keyword that breaks the draft. A flaw in a list takes the whole list. */
function dropFlaws(schema: JsonObject): void {
  for (const { instancePath } of flawsOf(nearest(schema))) {
    const keys = keysOf(instancePath)
    while (Array.isArray(valueAt(schema, keys.slice(0, -1)))) keys.pop()
    delete Object(valueAt(schema, keys.slice(0, -1)))[keys.at(-1) ?? '']
  }
}

/** In Python and Rust, `\w` and `\d` match in every script. In JavaScript they match only ASCII. */
function regExp(pattern: string): Pick<RegExp, 'test'> {
  const expression = compilePattern(pattern)
  const dependsOnScript = /\\[wdb]/.test(pattern)
  return {
    test: (text) =>
      (expression?.test(text) ?? true) || (dependsOnScript && /\P{ASCII}/u.test(text)),
  }
}

function validatorOf(schema: JsonObject): ValidateFunction {
  // A format is only a hint: Pydantic takes a `date-time` without a time zone, for example.
  const options = { regExp, validateFormats: false }
  try {
    return compile(nearest(schema), options)
  } catch {
    return compile({ type: 'object' }, options)
  }
}

function issueOf(error: ErrorObject, value: unknown): z.core.$ZodSuperRefineIssue {
  const path = keysOf(error.instancePath)
  const message = explain(error)
  // An issue at a long number's own path would ask for it to be converted.
  if (valueAt(value, path) instanceof ExactNumber)
    return { code: 'custom', message: `${z.core.toDotPath(path)}: ${message}` }
  if (error.keyword === 'type')
    return { code: 'invalid_type', expected: error.params.type, path, message }
  return ['enum', 'const'].includes(error.keyword)
    ? { code: 'invalid_value', values: [], path, message }
    : { code: 'custom', path, message }
}

export function readToolInput(written: JsonObject): ToolInput {
  const upgraded = upgradeSchema(written)
  const inputSchema = tidy(upgraded, upgraded) as JsonObject
  dropFlaws(inputSchema)
  inputSchema.type ??= 'object'
  let validate: ValidateFunction | undefined
  const input = z.custom<JsonObject>().superRefine((value, issues) => {
    validate ??= validatorOf(inputSchema)
    // `uniqueItems` needs close long numbers kept apart, and `enum` needs them rounded alike.
    if (validate(nearest(value)) || validate(roundNumbers(value))) return
    for (const error of validate.errors?.slice(0, MAX_ISSUES) ?? [])
      issues.addIssue(issueOf(error, value))
  })
  return { input, inputSchema }
}
