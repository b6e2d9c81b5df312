/** Turns a file that a client attaches to a message into content that a model can read. */
import { hash } from 'node:crypto'
import { type Content, ImagePart, type Part } from '@drover/contracts/content'
import { DroverError } from '@drover/contracts/errors'
import { MB } from '@drover/contracts/limits'
import { ToolError } from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import type { Caller } from './convert.ts'
import { isPdf, readPdf } from './pdf.ts'
import { decodeText, isBinary } from './text.ts'

/** A file in a message. */
export interface Attachment {
  /** A `data:` URL. Any other is refused. */
  url: string
  name?: string
}

const DATA_URL = /^data:([^;,]{0,255})[^,]{0,255};base64,/i
const IMAGE_TYPES = ImagePart.shape.mediaType

/** Clients resend their files with every message, and reading a PDF takes a process. */
const pdfs = new LRUCache<string, Content>({
  maxSize: 32 * MB,
  sizeCalculation: (content) => JSON.stringify(content).length,
})

async function contentOfPdf(bytes: Buffer, name: string, caller: Caller): Promise<Content> {
  const key = `${caller.tenant} ${hash('sha256', bytes)}`
  const content =
    pdfs.get(key) ??
    (await readPdf([bytes], { first: 1, maxBytes: MB }, caller).catch((error: unknown) => {
      if (!(error instanceof ToolError)) throw error
      throw new DroverError('INVALID_REQUEST', `${name}: ${error.message}`)
    }))
  pdfs.set(key, content)
  return content
}

/**
 * An image stays an image. A text file or a PDF becomes its text, between `<file>` tags. For
 * anything else, this throws an error that names the file.
 */
export async function readAttachment(
  { url, name = 'attachment' }: Attachment,
  caller: Caller,
): Promise<Part[]> {
  const quoted = JSON.stringify(name)
  const [header, type = ''] = DATA_URL.exec(url) ?? []
  if (!header)
    throw new DroverError(
      'UNSUPPORTED_PARAMETER',
      `${quoted} must be a base64 data: URL. Drover does not download files`,
    )
  const data = url.slice(header.length)
  const mediaType = IMAGE_TYPES.safeParse(type.toLowerCase()).data
  if (mediaType) return [{ type: 'image', mediaType, data }]

  const bytes = Buffer.from(data, 'base64')
  const content = isPdf(bytes, type) ? await contentOfPdf(bytes, quoted, caller) : decodeText(bytes)
  if (typeof content === 'string' && isBinary(content))
    throw new DroverError(
      'UNSUPPORTED_PARAMETER',
      `${quoted} is not text, a PDF, or an image in PNG, JPEG, GIF or WebP`,
    )
  const parts: Part[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content
  return parts.map((part) =>
    part.type === 'text' ? { ...part, text: `<file name=${quoted}>\n${part.text}\n</file>` } : part,
  )
}
