/**
 * A page of a log is JSON text in the field `json` of a result. Inside a frame, it would be escaped
 * by the sender, and then parsed and searched for long numbers by the receiver. So it is attached to
 * the message as it is, after a line break, which the frames themselves never contain.
 */
import { isPlainObject, parseJson, stringifyJson } from '@drover/contracts/json'
import type { Frame } from '@drover/contracts/rpc'

/** Shorter text costs less to escape than a message of its own. */
const MIN_LENGTH = 4096

/** The whole message for a frame that is worth an attachment, or undefined for any other. */
export function withAttachment([kind, id, result]: Frame): string | undefined {
  if (kind !== 'ok' || !isPlainObject(result)) return undefined
  const { json } = result
  // Only escaping preserves a lone surrogate.
  if (typeof json !== 'string' || json.length < MIN_LENGTH || !json.isWellFormed()) return undefined
  return `${stringifyJson([[kind, id, { ...result, json: undefined }]])}\n${json}`
}

/** Reads a message, with or without an attachment. */
export function framesOf(message: string): Frame[] {
  const end = message.indexOf('\n')
  if (end < 0) return parseJson(message)
  const [[kind, id, result]] = parseJson<[['ok', number, object]]>(message.slice(0, end))
  return [[kind, id, { ...result, json: message.slice(end + 1) }]]
}
