/**
 * Compiles and applies a JSON Schema. A timeout can interrupt this at any point, so each schema
 * gets its own compiler.
 */
import type { JsonObject } from '@drover/contracts/content'
import { Ajv2020, type ErrorObject, type Options, type ValidateFunction } from 'ajv/dist/2020.js'
import formats from 'ajv-formats'
import { LRUCache } from 'lru-cache'
import { upgradeSchema } from './json-schema-dialects.ts'
import { compilePattern } from './json-schema-patterns.ts'

const OPTIONS: Options = { strict: false, logger: false, allErrors: true, ownProperties: true }
const MAX_ERRORS = 10
const KNOWN_DIALECT = /2020-12|2019-09|draft-0[3-7]|json-schema\.org\/schema|openapis\.org/

const meta = new Ajv2020(OPTIONS)
meta.validateSchema({})

const compiled = new LRUCache<string, ValidateFunction>({ max: 200 })

/** What an error says, with the property or the choices that it is about. */
export function explain({ message, params }: ErrorObject): string {
  const detail: unknown =
    params.additionalProperty ??
    params.unevaluatedProperty ??
    params.allowedValues ??
    params.allowedValue
  return `${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`.slice(0, 300)
}

function describe(errors: readonly ErrorObject[] | null | undefined): string {
  const lines = (errors ?? [])
    .slice(0, MAX_ERRORS)
    .map((error) => `${error.instancePath.slice(0, 300) || 'the value'} ${explain(error)}`)
  return [...new Set(lines)].join('; ')
}

/** The ways in which a schema breaks draft 2020-12. */
export function flawsOf(schema: JsonObject): ErrorObject[] {
  return meta.validateSchema(schema) ? [] : (meta.errors ?? [])
}

/** Allows for the rounding of decimals, by which 19.99 / 0.01 is not a whole number. */
function isMultiple(unit: number, value: number): boolean {
  if (Number.isInteger(unit)) return value % unit === 0
  const times = value / unit
  return Math.abs(times - Math.round(times)) <= Math.abs(times) * 4 * Number.EPSILON
}

/** Compiles a schema of draft 2020-12. Throws if a reference leads nowhere. */
export function compile(
  schema: JsonObject,
  options: { regExp(pattern: string): Pick<RegExp, 'test'>; validateFormats: boolean },
): ValidateFunction {
  // Ajv tells a schema's patterns apart by their `toString`.
  const regExp = (pattern: string) => {
    const expression = options.regExp(pattern)
    return { test: (text: string) => expression.test(text), toString: () => pattern }
  }
  const compiler = new Ajv2020({
    ...OPTIONS,
    validateSchema: false,
    validateFormats: options.validateFormats,
    code: { regExp: Object.assign(regExp, { code: 'regExp' }) },
  })
  formats.default(compiler)
  compiler.removeKeyword('multipleOf').addKeyword({
    keyword: 'multipleOf',
    type: 'number',
    validate: isMultiple,
    errors: false,
    error: { message: ({ schema }) => `must be multiple of ${schema}` },
  })
  // With $async, the validator would return a promise, which would count as success.
  return compiler.compile({ ...schema, $async: false })
}

function compileStrictly(text: string): ValidateFunction {
  const written: JsonObject = JSON.parse(text)
  if (written.$schema !== undefined && !KNOWN_DIALECT.test(String(written.$schema)))
    throw new Error('$schema must name draft 4, 6, 7, 2019-09 or 2020-12, or be left out')
  const schema = upgradeSchema(written)
  const flaws = flawsOf(schema)
  if (flaws.length > 0) throw new Error(`is not a valid JSON Schema: ${describe(flaws)}`)
  return compile(schema, {
    // If no syntax fits, JavaScript's own error says what is wrong.
    regExp: (pattern) => compilePattern(pattern) ?? new RegExp(pattern, 'u'),
    validateFormats: true,
  })
}

/** Returns the value's validation errors, if any. Throws if the schema itself is invalid. */
export function errorsOf(schema: string, subject?: { value: unknown }): string | undefined {
  const validate = compiled.get(schema) ?? compileStrictly(schema)
  compiled.set(schema, validate)
  return !subject || validate(subject.value) ? undefined : describe(validate.errors)
}
