import { type Content, ToolError } from '@drover/plugin'
import type { Caller } from '@drover/workspace/convert'
import { readPdf } from '@drover/workspace/pdf'
import { isBinary } from '@drover/workspace/text'
import { textOfPage } from './charset.ts'
import { notShowable, type Page, PDF } from './download.ts'
import { toMarkdown } from './markdown.ts'

/** Below the size at which a result is spilled, since the model can already ask for later pages. */
const MAX_PDF_TEXT_BYTES = 48_000

/** What the model is shown of a page. `first` is the page of a PDF to start at. */
export async function show(page: Page, first: number, caller: Caller): Promise<Content> {
  const { url, mediaType, bytes, cut } = page
  if (mediaType === PDF) {
    if (cut) throw new ToolError('TOO_LARGE', `${url} is a PDF of over ${bytes.length} bytes.`)
    return readPdf([bytes], { first, maxBytes: MAX_PDF_TEXT_BYTES, argument: 'page' }, caller)
  }
  const text = textOfPage(page)
  if (isBinary(text)) throw notShowable(page)
  const shown = mediaType.includes('html') ? await toMarkdown(text, url, caller) : text
  return cut ? `${shown}\n\n[Cut after ${bytes.length} bytes]` : shown
}
