import { createHash } from 'node:crypto'
import type { Content, ImagePart } from '@drover/contracts/content'
import { type Context, defineTool, type OpenFile, ToolError } from '@drover/plugin'
import type { Caller } from '@drover/workspace/convert'
import { isPdf, readPdf } from '@drover/workspace/pdf'
import { z } from 'zod'
import { Paths } from './lookalikes.ts'
import { MAX_PAGE_BYTES, Page, type Window } from './page.ts'
import { versioner } from './seen.ts'

/** A larger file can be read, a page at a time, but not changed by `edit` or `write`. */
export const MAX_EDIT_BYTES = 32 * 2 ** 20
/** In base64 this still fits in a request body. The gateway scales it for the model. */
const MAX_IMAGE_BYTES = 10 * 2 ** 20
const MAX_PDF_BYTES = 100 * 2 ** 20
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
}

function requireAtMost({ size }: OpenFile, maxBytes: number, kind: string, advice: string): void {
  if (size > maxBytes)
    throw new ToolError(
      'TOO_LARGE',
      `The ${kind} has ${size} bytes, and ${maxBytes} can be shown. ${advice}`,
    )
}

async function showImage(file: OpenFile, mediaType: ImagePart['mediaType']): Promise<Content> {
  requireAtMost(file, MAX_IMAGE_BYTES, 'image', 'Scale it down first.')
  const bytes = Buffer.concat(await Array.fromAsync(file.chunks))
  checkImage(mediaType, bytes)
  return [
    { type: 'text', text: `${file.path} (${mediaType}, ${file.size} bytes)` },
    { type: 'image', mediaType, data: bytes.toString('base64') },
  ]
}

function showPdf(file: OpenFile, { first, limit }: Window, call: Caller): Promise<Content> {
  requireAtMost(file, MAX_PDF_BYTES, 'PDF', 'Split it first.')
  const range = { first, count: limit, maxBytes: MAX_PAGE_BYTES, argument: 'offset' }
  return readPdf(file.chunks, range, call)
}

async function showText({ chunks, size }: OpenFile, window: Window): Promise<Content> {
  const page = new Page(window)
  for await (const chunk of chunks) {
    page.add(chunk)
    if (page.full && size > MAX_EDIT_BYTES) return page.render(false)
  }
  return page.render(true)
}

/** Shows a file as what its first bytes say that it is, and hashes it if it may be changed. */
async function readFrom(
  opened: OpenFile,
  window: Window,
  call: Caller,
): Promise<{ content: Content; sha256?: string }> {
  const sum = opened.size <= MAX_EDIT_BYTES ? createHash('sha256') : undefined
  const source = opened.chunks[Symbol.asyncIterator]()
  const first = await source.next()
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for (let next = first; !next.done; next = await source.next()) {
      call.signal.throwIfAborted()
      sum?.update(next.value)
      yield next.value
    }
  }
  try {
    const file = { ...opened, chunks: chunks() }
    const start = first.done ? Buffer.alloc(0) : first.value
    const magic = Buffer.from(start.subarray(0, 12)).toString('hex')
    const mediaType = IMAGES.find(([, pattern]) => pattern.test(magic))?.[0]
    const content = await (mediaType
      ? showImage(file, mediaType)
      : isPdf(start, file.path)
        ? showPdf(file, window, call)
        : showText(file, window))
    return { content, sha256: sum?.digest('hex') }
  } finally {
    await source.return?.()
  }
}

export const inject = ['tools', 'workspaceAccess', 'fs', 'store']

export function apply({ tools, workspaceAccess: access, fs, store }: Context): void {
  const versionFor = versioner(store)
  tools.register(
    defineTool({
      name: 'read',
      description:
        'Read a text file or a PDF, or look at a PNG, JPEG, GIF or WebP image. Each line of a text file comes after its number and a tab, which are not part of the file. A long file or line comes a part at a time.',
      input: z.object({
        file_path: FilePath,
        offset: z.int().min(0).nullish().describe('The first line, or page of a PDF, from 1'),
        limit: z.int().positive().nullish().describe(`How many; ${DEFAULT_LINES} by default`),
        column: z.int().min(0).nullish().describe('Where to start in the first line, from 1'),
      }),
      isConcurrencySafe: true,
      earlierHashes: ['c09d2432'],
      idempotent: true,
      usesWorkspace: true,
      changesOnlyFiles: () => true,
      execute: ({ file_path, offset, limit, column }, call) =>
        access.read(call, async (workspace) => {
          const file = await new Paths(fs, workspace).at(file_path, (path) =>
            fs.open(workspace, path),
          )
          const window = { first: offset || 1, limit: limit ?? DEFAULT_LINES, column: column || 1 }
          const { content, sha256 } = await readFrom(file, window, call)
          if (!sha256) return { content }
          return { content, seen: { file: file.path, version: await versionFor(sha256) } }
        }),
      render: ({ content }) => content,
      facts: ({ seen }) => seen,
      hasPublicFacts: true,
    }),
  )
}
