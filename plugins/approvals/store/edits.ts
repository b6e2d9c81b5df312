import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { ApprovalDecision } from '@drover/contracts/approvals'
import { type JsonObject, nestsWithin } from '@drover/contracts/content'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { EventData } from '@drover/contracts/events'
import { isPlainObject, parseJson, stringifyJson } from '@drover/contracts/json'
import { CheckArguments } from '@drover/contracts/work'
import { type Context, validateJson, type z } from '@drover/plugin'
import { readEvents, type SessionRecord } from '@drover/plugin/store'

/** How long one worker has to check an edit. */
const WORKER_MS = 5000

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

/**
 * Asks a worker of the call's pool to parse the arguments, since only it has the rules that JSON
 * Schema cannot express. Returns undefined if they pass, or if no worker could say.
 */
async function askWorker(
  rpc: Context['rpc'],
  params: z.infer<typeof CheckArguments.params>,
): Promise<string | undefined> {
  const workers = rpc.replicas('tool-executor')
  if (workers.members.length === 0) await workers.discover()
  for (const { address: to } of workers.members) {
    const checked = await Promise.race([
      rpc.call(CheckArguments, params, { to }).catch(() => null),
      sleep(WORKER_MS, null, { ref: false }),
    ])
    if (checked) return checked.problem
  }
  return undefined
}

/** What is wrong with the edit, for the version of the tool that the call was made against. */
async function problemOf(
  { persistence, rpc }: Context,
  { info, ledger }: SessionRecord,
  { callId, name }: EventData<'approval/asked'>,
  { edit, original }: { edit: JsonObject; original: JsonObject },
): Promise<string | undefined> {
  const open = ledger.calls.find(({ id }) => id === callId)
  if (!open) return undefined
  const range = { after: open.seq - 1, until: open.seq, types: ['tool/call' as const] }
  const [call] = await Array.fromAsync(readEvents(persistence, info, range))
  const tool = (await persistence.catalogs())
    .flatMap((catalog) => catalog.tools)
    .find((tool) => tool.name === name && tool.hash === call?.data.hash)
  const schema = call?.data.caller?.inputSchema ?? tool?.inputSchema
  if (!schema) return undefined
  const field = unknownField(schema, edit, original)
  if (field) return `${name} has no argument ${JSON.stringify(field.slice(0, 100))}`
  const problem = await validateJson(schema, edit, info.tenant)
  if (problem) return `not valid for ${name}: ${problem}`
  const check = { session: info, pool: open.pool, name, arguments: stringifyJson(edit) }
  return tool?.hash ? askWorker(rpc, { ...check, hash: tool.hash }) : undefined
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
 * INVALID_REQUEST unless the tool takes them. Policy checks them when the call resumes.
 */
export async function checkEdit(
  ctx: Context,
  record: SessionRecord,
  asked: EventData<'approval/asked'>,
  verdict: ApprovalDecision,
): Promise<string | undefined> {
  if (verdict.arguments === undefined) return undefined
  if (verdict.decision !== 'allow') throw invalid('only a call that is allowed can be edited')
  const [edit, original] = [parseEdit(verdict.arguments), parseJson<JsonObject>(asked.arguments)]
  if (isDeepStrictEqual(edit, original)) return undefined
  // The editor would be the only person to have seen the call, which runs with the caller's rights.
  if (asked.distinctApprover)
    throw new DroverError(
      'FORBIDDEN',
      'this call needs two people, so its approver cannot edit it. Deny it, and say in the reason what to change',
    )
  const problem = await problemOf(ctx, record, asked, { edit, original })
  if (problem) throw invalid(problem)
  return stringifyJson(edit)
}
