/**
 * Compiles and applies a JSON Schema. A timeout can interrupt this at any point, so each schema
 * gets its own compiler.
 */
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv'
import { Ajv2019 } from 'ajv/dist/2019.js'
import { Ajv2020 } from 'ajv/dist/2020.js'
import formats from 'ajv-formats'
import { LRUCache } from 'lru-cache'

const OPTIONS: Options = { strict: false, logger: false, allErrors: true, ownProperties: true }
const MAX_ERRORS = 10

const DRAFTS = [
  { name: /2020-12/, Compiler: Ajv2020 },
  { name: /2019-09/, Compiler: Ajv2019 },
  { name: /draft-0[467]/, Compiler: Ajv },
].map((draft) => {
  const meta = new draft.Compiler(OPTIONS)
  meta.validateSchema({})
  return { ...draft, meta }
})

const compiled = new LRUCache<string, ValidateFunction>({ max: 200 })

function describe(errors: readonly ErrorObject[] | null | undefined): string {
  const lines = (errors ?? []).slice(0, MAX_ERRORS).map(({ instancePath, message, params }) => {
    const detail: unknown =
      params.additionalProperty ??
      params.unevaluatedProperty ??
      params.allowedValues ??
      params.allowedValue
    return `${instancePath || 'the value'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`.slice(
      0,
      300,
    )
  })
  return [...new Set(lines)].join('; ')
}

/** A schema without `$schema` is read as the newest draft in which it is valid. */
function compile(text: string): ValidateFunction {
  const { $schema, ...schema } = JSON.parse(text) as Record<string, unknown>
  const named = DRAFTS.filter(({ name }) => $schema === undefined || name.test(String($schema)))
  if (named.length === 0)
    throw new Error('$schema must name draft 7, 2019-09 or 2020-12, or be left out')
  const draft = named.find(({ meta }) => meta.validateSchema(schema))
  if (!draft) throw new Error(`is not a valid JSON Schema: ${describe(named[0]?.meta.errors)}`)
  const compiler = new draft.Compiler({ ...OPTIONS, validateSchema: false })
  formats.default(compiler)
  // With $async, the validator would return a promise, which would count as success.
  return compiler.compile({ ...schema, $async: false })
}

/** Returns the value's validation errors, if any. Throws if the schema itself is invalid. */
export function errorsOf(schema: string, subject?: { value: unknown }): string | undefined {
  const validate = compiled.get(schema) ?? compile(schema)
  compiled.set(schema, validate)
  return !subject || validate(subject.value) ? undefined : describe(validate.errors)
}
