import { createHash } from 'node:crypto'
import type { Content, ImagePart } from '@drover/contracts/content'
import { type Context, defineTool, type OpenFile, ToolError } from '@drover/plugin'
import { z } from 'zod'
import { MAX_LINE_LENGTH, Page } from './page.ts'
import { factsOf, type Seen } from './seen.ts'

/** A larger file can be read, a page at a time, but not changed by `edit` or `write`. */
export const MAX_EDIT_BYTES = 32 * 2 ** 20
/** This is 5 MB in base64, the limit of the strictest provider. */
const MAX_IMAGE_BYTES = 3.75 * 2 ** 20
const MAX_IMAGE_SIDE = 8000
const DEFAULT_LINES = 2000

export const FilePath = z.string().min(1).describe('Relative to the workspace, or absolute')

/** The leading bytes of each image format, in hex. */
const IMAGES: [ImagePart['mediaType'], RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
]

/**
 * Rejects an image that a provider would refuse, since it would fail every later request of the
 * session.
 */
function checkImage(mediaType: ImagePart['mediaType'], bytes: Buffer): void {
  const isWhole = {
    'image/png': () => bytes.length > 24 && bytes.includes('IEND'),
    'image/jpeg': () => bytes.includes('ffd9', 0, 'hex'),
    'image/gif': () => bytes.includes('003b', 0, 'hex'),
    'image/webp': () => bytes.readUInt32LE(4) + 8 <= bytes.length,
  }[mediaType]
  if (!isWhole())
    throw new ToolError('BINARY_FILE', 'The image is damaged or cut short, so it cannot be shown.')
  if (
    mediaType === 'image/png' &&
    Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) > MAX_IMAGE_SIDE
  )
    throw new ToolError(
      'TOO_LARGE',
      `A side of the image has more than ${MAX_IMAGE_SIDE} pixels. Scale it down or crop it first.`,
    )
}

async function readFrom(
  file: OpenFile,
  page: Page,
  signal: AbortSignal,
): Promise<{ content: Content; seen?: Seen }> {
  const sum = file.size <= MAX_EDIT_BYTES ? createHash('sha256') : undefined
  const image: Uint8Array[] = []
  let mediaType: ImagePart['mediaType'] | undefined
  let isFirst = true
  for await (const chunk of file.chunks) {
    signal.throwIfAborted()
    if (isFirst)
      mediaType = IMAGES.find(([, start]) =>
        start.test(Buffer.from(chunk.subarray(0, 12)).toString('hex')),
      )?.[0]
    isFirst = false
    if (mediaType && file.size > MAX_IMAGE_BYTES)
      throw new ToolError(
        'TOO_LARGE',
        `The image has ${file.size} bytes, and ${MAX_IMAGE_BYTES} can be shown. Scale it down first.`,
      )
    if (mediaType) image.push(chunk)
    else page.add(chunk)
    sum?.update(chunk)
    if (!sum && page.full) return { content: page.render(false) }
  }
  const seen = sum && { file: file.path, sha256: sum.digest('hex') }
  if (!mediaType) return { seen, content: page.render(true) }
  const bytes = Buffer.concat(image)
  checkImage(mediaType, bytes)
  const text = `${file.path} (${mediaType}, ${file.size} bytes)`
  return {
    seen,
    content: [
      { type: 'text', text },
      { type: 'image', mediaType, data: bytes.toString('base64') },
    ],
  }
}

export const inject = ['tools', 'workspaces', 'workspaceAccess', 'fs']

export function apply({ tools, workspaces, workspaceAccess: access, fs }: Context): void {
  tools.register(
    defineTool({
      name: 'read',
      description: `Read a text file, or look at a PNG, JPEG, GIF or WebP image. Each line comes after its number and a tab, which are not part of the file. A long file comes a page at a time, and lines are cut at ${MAX_LINE_LENGTH} characters.`,
      input: z.object({
        file_path: FilePath,
        offset: z.int().min(0).nullish().describe('The first line, counting from 1'),
        limit: z.int().positive().nullish().describe(`How many lines; ${DEFAULT_LINES} by default`),
      }),
      isConcurrencySafe: true,
      idempotent: true,
      execute: ({ file_path, offset, limit }, call) =>
        access.read(call, async (workspace) =>
          readFrom(
            await fs.open(workspace, file_path),
            new Page(offset || 1, limit ?? DEFAULT_LINES),
            call.signal,
          ),
        ),
      render: ({ content }) => content,
      facts: ({ seen }) => seen && factsOf(workspaces, seen),
      hasPublicFacts: true,
    }),
  )
}
