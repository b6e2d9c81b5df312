/** Files in a message: how they are read, sent and found again. */
import type { Content, ImagePart, Part } from '@drover/contracts/content'
import { LIMITS } from '@drover/contracts/limits'
import { decodeFile, imageTypeOf } from '../text/decode.ts'
import { bytes } from '../text/format.ts'

/** A file in a draft. It is a copy, so it no longer depends on the file on disk. */
export type Attachment = { id: number; name: string; size: number } & (
  | { image: Blob; mediaType: ImagePart['mediaType'] }
  | { text: string }
)

/** An image grows by a third on its way, and must still fit in a request. */
const MAX_BYTES = (LIMITS.bodyBytes * 3) / 4

/** A text file in a message, as the chat protocols also write it. */
const FILE_PART =
  /^<file name=("(?:[ !#-[\]-\u{10ffff}]|\\["\\bfnrt]|\\u[\da-f]{4})*")>\n(.*)\n<\/file>$/su

/** Throws an error that names the file, if a message cannot carry it. */
export async function readAttachment(file: File): Promise<Attachment> {
  const { name, size } = file
  const refuse = (why: string): never => {
    throw new Error(`“${name}” ${why}. Upload it to the workspace instead.`)
  }
  if (size > MAX_BYTES) refuse(`is larger than the ${bytes(MAX_BYTES)} that a message can carry`)
  const data = await file.bytes().catch(() => refuse('cannot be read, or is a folder'))
  const named = { id: Math.random(), name, size }
  const mediaType = imageTypeOf(data)
  if (mediaType) return { ...named, image: new Blob([data]), mediaType }
  const text = decodeFile(data) ?? refuse('is not text, or an image in PNG, JPEG, GIF or WebP')
  return { ...named, text }
}

async function partOf(file: Attachment): Promise<Part> {
  if ('text' in file)
    return { type: 'text', text: `<file name=${JSON.stringify(file.name)}>\n${file.text}\n</file>` }
  return { type: 'image', mediaType: file.mediaType, data: (await file.image.bytes()).toBase64() }
}

/** A message of a text and other parts. */
export function joinContent(text: string, parts: readonly Part[]): Content {
  if (parts.length === 0) return text
  return text.trim() ? [{ type: 'text', text }, ...parts] : [...parts]
}

/** The message that a draft makes. */
export async function contentOf(text: string, files: readonly Attachment[]): Promise<Content> {
  const total = files.reduce((sum, { size }) => sum + size, text.length)
  if (total > MAX_BYTES)
    throw new Error(`This message has ${bytes(total)}, and can have ${bytes(MAX_BYTES)} at most.`)
  return joinContent(text, await Promise.all(files.map(partOf)))
}

/** The name and the text of the file that a part carries, if it carries one. */
export function fileIn(part: Part): { name: string; text: string } | undefined {
  const [, name, text = ''] = (part.type === 'text' && FILE_PART.exec(part.text)) || []
  return name ? { name: JSON.parse(name), text } : undefined
}

/** Splits a message into what was typed and what was attached. */
export function splitContent(content: Content): { text: string; attached: Part[] } {
  if (typeof content === 'string') return { text: content, attached: [] }
  const typed = content.flatMap((part) => (part.type === 'text' && !fileIn(part) ? part.text : []))
  const attached = content.filter((part) => part.type === 'image' || fileIn(part))
  return { text: typed.join('\n'), attached }
}
