/**
 * Two kinds of value are attached to a message as they are, after a line break, which the frames
 * themselves never contain:
 * - `json` in a result, which is a page of a log. Inside a frame, it would be escaped by the sender,
 *   and then parsed and searched for long numbers by the receiver.
 * - `bytes` in a call, which JSON could carry only as base64.
 */
import { isPlainObject, parseJson, stringifyJson } from '@drover/contracts/json'
import type { Frame } from '@drover/contracts/rpc'

/** Shorter text costs less to escape than a message of its own. */
const MIN_LENGTH = 4096

function encode(frame: Frame, attached: string | Uint8Array): Buffer {
  const head = `${stringifyJson([frame])}\n`
  const start = Buffer.byteLength(head)
  const message = Buffer.allocUnsafe(start + Buffer.byteLength(attached))
  message.write(head)
  if (typeof attached === 'string') message.write(attached, start)
  else message.set(attached, start)
  return message
}

/** The whole message for a frame that has an attachment, or undefined for any other. */
export function withAttachment(frame: Frame): Buffer | undefined {
  const payload = frame.at(-1)
  if (!isPlainObject(payload)) return undefined
  const { json, bytes } = payload
  if (frame[0] === 'call' && bytes instanceof Uint8Array)
    return encode(['call', frame[1], frame[2], { ...payload, bytes: undefined }], bytes)
  if (frame[0] !== 'ok' || typeof json !== 'string' || json.length < MIN_LENGTH) return undefined
  // Only escaping preserves a lone surrogate.
  return json.isWellFormed()
    ? encode(['ok', frame[1], { ...payload, json: undefined }], json)
    : undefined
}

/** Reads a message, with or without an attachment. */
export function framesOf({ buffer, byteOffset, length }: Uint8Array): Frame[] {
  const message = Buffer.from(buffer, byteOffset, length)
  const end = message.indexOf(0x0a)
  if (end < 0) return parseJson(message.toString())
  const [frame] = parseJson<[Frame]>(message.toString('utf8', 0, end))
  const attached = message.subarray(end + 1)
  Object.assign(
    frame.at(-1) as object,
    frame[0] === 'call' ? { bytes: attached } : { json: attached.toString() },
  )
  return [frame]
}
