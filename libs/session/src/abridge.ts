/**
 * Cuts text down to its start and its end. Past model requests are rebuilt with these functions, so
 * their output must never change.
 */
import { type Content, textOf } from '@drover/contracts/content'
import type { Message } from '@drover/contracts/llm'
import { READ_WHOLE } from '@drover/contracts/spill'
import { bytesOf, IMAGE_BYTES, messageBytes } from './size.ts'

/** The smallest useful size to cut to. Below it, little fits besides the note about the cut. */
export const MIN_BYTES = 300

const encoder = new TextEncoder()

function headOf(text: string, bytes: number): string {
  return text.slice(0, encoder.encodeInto(text, new Uint8Array(bytes)).read)
}

function tailOf(text: string, bytes: number): string {
  let tail = text.slice(Math.max(0, text.length - bytes))
  for (let over = bytesOf(tail) - bytes; over > 0; over = bytesOf(tail) - bytes)
    tail = tail.slice(Math.ceil(over / 3))
  return tail.replace(/^[\udc00-\udfff]/, '')
}

/**
 * Replaces the middle of a text with a note, so that it has at most `bytes` bytes of UTF-8. If even
 * the note is longer, the result is the note alone. No character is split. With an `id`, the note
 * tells the model how to read the rest with `read_whole`.
 */
export function abridge(text: string, bytes: number, id?: string): string {
  if (bytesOf(text) <= bytes) return text
  const note = (offset: number): string =>
    id
      ? `\n[... cut here. ${READ_WHOLE} ${JSON.stringify({ id, offset })} reads on ...]\n`
      : '\n[... cut here ...]\n'
  const room = Math.max(0, bytes - note(bytes).length)
  const head = headOf(text, Math.ceil((room * 2) / 3))
  return head + note(head.length) + tailOf(text, Math.floor(room / 3))
}

/** `abridge` for content that may have images. Images are kept up to half of `bytes`. */
export function abridgeContent(content: Content, bytes: number, id?: string): Content {
  if (typeof content === 'string') return abridge(content, bytes, id)
  if (bytesOf(content) <= bytes) return content
  const images = content.filter((part) => part.type === 'image')
  const kept = images.slice(0, Math.floor(bytes / 2 / IMAGE_BYTES))
  const note =
    kept.length < images.length ? `\n[${images.length - kept.length} image(s) left out]` : ''
  const text =
    abridge(textOf(content), Math.max(0, bytes - kept.length * IMAGE_BYTES - note.length), id) +
    note
  return kept.length > 0 ? [{ type: 'text', text }, ...kept] : text
}

/**
 * `abridge` for a message. Returns the same object if it fits. Reasoning is never cut, because
 * providers check it against its signature.
 */
export function abridgeMessage(message: Message, bytes: number, id?: string): Message {
  if (messageBytes(message) <= bytes) return message
  if (message.role !== 'assistant')
    return { ...message, content: abridgeContent(message.content, bytes, id) }
  const share = Math.floor(bytes / (message.toolCalls.length + 1))
  const toolCalls = message.toolCalls.map((call) =>
    bytesOf(call.arguments) <= share
      ? call
      : {
          ...call,
          arguments: JSON.stringify({ abridged: abridge(call.arguments, Math.floor(share / 2)) }),
        },
  )
  return { ...message, text: abridge(message.text, share, id), toolCalls }
}
