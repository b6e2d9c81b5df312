import { isDeepStrictEqual } from 'node:util'
import type { ApprovalDecision } from '@drover/contracts/approvals'
import { type JsonObject, nestsWithin } from '@drover/contracts/content'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { EventData } from '@drover/contracts/events'
import { isPlainObject, parseJson, stringifyJson } from '@drover/contracts/json'
import { validateJson } from '@drover/plugin'
import { type Persistence, readEvents, type SessionRecord } from '@drover/plugin/store'

const invalid = (why: string): DroverError =>
  new DroverError('INVALID_REQUEST', `arguments: ${why}`)

function parseEdit(given: JsonObject | string): JsonObject {
  let value: unknown = given
  try {
    if (typeof given === 'string') value = parseJson(given.trim())
  } catch (error) {
    throw invalid(`not valid JSON: ${messageOf(error)}`)
  }
  if (!isPlainObject(value)) throw invalid('must be a JSON object')
  if (!nestsWithin(value)) throw invalid('nested too deeply')
  return value
}

/** The schema that the call was made against. Undefined if the call has ended or its tool changed. */
async function schemaOf(
  persistence: Persistence,
  { info, ledger }: SessionRecord,
  callId: string,
): Promise<JsonObject | undefined> {
  const open = ledger.calls.find(({ id }) => id === callId)
  if (!open) return undefined
  const range = { after: open.seq - 1, until: open.seq, types: ['tool/call' as const] }
  const [call] = await Array.fromAsync(readEvents(persistence, info, range))
  const tools = (await persistence.catalogs()).flatMap((catalog) => catalog.tools)
  return tools.find(({ name, hash }) => name === call?.data.name && hash === call.data.hash)
    ?.inputSchema
}

/** A tool ignores a field that it does not know, so a misspelled one would be lost in silence. */
function unknownField(schema: JsonObject, edit: JsonObject, asked: JsonObject): string | undefined {
  const { properties, additionalProperties, patternProperties, allOf, anyOf, oneOf } = schema
  const isOpen = additionalProperties || patternProperties || allOf || anyOf || oneOf
  if (isOpen || !isPlainObject(properties)) return undefined
  return Object.keys(edit).find(
    (key) => !Object.hasOwn(properties, key) && !Object.hasOwn(asked, key),
  )
}

/**
 * The approver's arguments as JSON text, or undefined if they change nothing. Throws
 * INVALID_REQUEST unless they match the tool's JSON Schema. Only a worker has the tool's other
 * rules and the policies, and it applies them when the call resumes.
 */
export async function checkEdit(
  persistence: Persistence,
  record: SessionRecord,
  asked: EventData<'approval/asked'>,
  verdict: ApprovalDecision,
): Promise<string | undefined> {
  if (verdict.arguments === undefined) return undefined
  if (verdict.decision !== 'allow') throw invalid('only a call that is allowed can be edited')
  const [edit, original] = [parseEdit(verdict.arguments), parseJson<JsonObject>(asked.arguments)]
  if (isDeepStrictEqual(edit, original)) return undefined
  const schema = await schemaOf(persistence, record, asked.callId)
  const field = schema && unknownField(schema, edit, original)
  if (field) throw invalid(`${asked.name} has no argument ${JSON.stringify(field.slice(0, 100))}`)
  const problem = schema && (await validateJson(schema, edit, record.info.tenant))
  if (problem) throw invalid(`not valid for ${asked.name}: ${problem}`)
  return stringifyJson(edit)
}
