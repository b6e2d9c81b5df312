/** Shows a PDF to a model: as text, or as an image where a page has no text. */
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import type { Content, Part } from '@drover/contracts/content'
import { ToolError } from '@drover/plugin'
import { type Caller, type Chunks, convert } from './convert.ts'

type PdfJs = typeof import('pdfjs-dist/legacy/build/pdf.mjs')
type PdfPage = import('pdfjs-dist/legacy/build/pdf.mjs').PDFPageProxy

/** Which pages of a PDF to show. */
export interface PageRange {
  /** Counts from 1. */
  first: number
  count?: number
  /** No further page is added if the text would be longer than this. */
  maxBytes: number
  /** The name of the tool's argument for `first`, if the model can read on. */
  argument?: string
}

interface Extract {
  total: number
  pages: { text: string; jpeg?: string }[]
}

/** What PDF.js draws on under Node. */
interface CanvasFactory {
  create(width: number, height: number): { canvas: { toBuffer(type: string): Buffer } }
}

/**
 * Whether a file that starts with these bytes is a PDF. Viewers allow junk before the header, but a
 * text may also quote it, so that needs a name or a media type that says PDF.
 */
export function isPdf(start: Uint8Array, nameOrType: string): boolean {
  const head = String.fromCharCode(...start.subarray(0, 1024))
  return (/[./-]pdf$/i.test(nameOrType) ? /%PDF-\d/ : /^%PDF-\d/).test(head)
}

/** Runs in a process of its own. */
async function extract(
  { getDocument }: PdfJs,
  bytes: Buffer,
  { first, count = Infinity, maxBytes, assets }: PageRange & { assets: string },
): Promise<Extract> {
  const limits = { images: 4, imageSide: 1568, pageLength: 1_000_000, until: Date.now() + 10_000 }
  const pdf = await getDocument({
    data: new Uint8Array(bytes),
    cMapUrl: `${assets}/cmaps/`,
    standardFontDataUrl: `${assets}/standard_fonts/`,
    wasmUrl: `${assets}/wasm/`,
  }).promise.catch((error: Error) => {
    throw error.name === 'PasswordException' ? new Error('the PDF needs a password.') : error
  })

  /** What is printed on the page, then its filled-in fields and its comments. */
  async function textOf(page: PdfPage): Promise<string> {
    const { items } = await page.getTextContent()
    const printed = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''))
    const notes = (await page.getAnnotations()).flatMap((note) => {
      if (note.fieldValue) return `[Field ${note.fieldName}: ${note.fieldValue}]`
      const isComment = note.contentsObj?.str && !['Popup', 'Link'].includes(note.subtype)
      return isComment ? `[Comment: ${note.contentsObj.str}]` : []
    })
    const text = [printed.join('').trim(), ...new Set(notes)].join('\n').trim()
    return text.length > limits.pageLength
      ? `${text.slice(0, limits.pageLength).toWellFormed()}… (page cut)`
      : text
  }

  async function jpegOf(page: PdfPage): Promise<string> {
    const { width, height } = page.getViewport({ scale: 1 })
    const viewport = page.getViewport({ scale: limits.imageSide / Math.max(width, height) })
    const { canvas } = (pdf.canvasFactory as CanvasFactory).create(
      Math.ceil(viewport.width),
      Math.ceil(viewport.height),
    )
    await page.render({ canvas: canvas as never, viewport }).promise
    return canvas.toBuffer('image/jpeg').toString('base64')
  }

  async function read(number: number): Promise<Extract['pages'][number]> {
    const page = await pdf.getPage(number)
    const text = await textOf(page)
    page.cleanup()
    if (text) return { text }
    if (limits.images === 0) return { text: '(No text. Start at this page to see it as an image.)' }
    if ((await page.getOperatorList()).fnArray.length === 0) return { text: '(Blank.)' }
    limits.images--
    return { text: '(No text, so it is shown as an image.)', jpeg: await jpegOf(page) }
  }

  const pages: Extract['pages'] = []
  const last = Math.min(pdf.numPages, first + count - 1)
  for (let [number, size] = [first, 0]; number <= last; number++) {
    const page = await read(number).catch((error: Error) => ({
      text: `(This page could not be read: ${error.message})`,
    }))
    size += Buffer.byteLength(page.text) + 30
    if (size > maxBytes && pages.length > 0) break
    pages.push(page)
    if (Date.now() > limits.until) break
  }
  return { total: pdf.numPages, pages }
}

/** Reads pages of a PDF, and says how to read on if there are more. */
export async function readPdf(chunks: Chunks, range: PageRange, caller: Caller): Promise<Content> {
  const require = createRequire(import.meta.url)
  const library = require.resolve('pdfjs-dist/legacy/build/pdf.mjs')
  const options = { ...range, assets: dirname(require.resolve('pdfjs-dist/package.json')) }
  const { total, pages } = await convert({ run: extract, library, options, chunks }, caller)
  const { first, argument } = range
  if (pages.length === 0)
    throw new ToolError(
      'INVALID_ARGUMENTS',
      `${argument ?? `Page ${first}`} is past the end of the PDF, which has ${total} pages.`,
    )
  const last = first + pages.length - 1
  const sections = pages.map(({ text }, index) => `[Page ${first + index} of ${total}]\n${text}`)
  const rest = argument ? `Use ${argument}=${last + 1} to read on.` : 'The rest was left out.'
  if (last < total) sections.push(`(Pages ${first}-${last} of ${total}. ${rest})`)
  const text = sections.join('\n\n')
  const images = pages.flatMap(({ jpeg }): Part[] =>
    jpeg ? [{ type: 'image', mediaType: 'image/jpeg', data: jpeg }] : [],
  )
  return images.length > 0 ? [{ type: 'text', text }, ...images] : text
}
