import { FileDecoder } from '@drover/workspace/text'
import { isomorphicDecode, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js'
import sniffHtmlEncoding from 'html-encoding-sniffer'
import type { Page } from './download.ts'

/** The standard looks at 1 KB, but browsers also obey a later `<meta>`, and many pages have one. */
const HEAD_BYTES = 64 * 1024
const META_OR_IGNORED = /<!--.*?(?:-->|$)|<script\b.*?(?:<\/script|$)|(<meta\b[^<>]*>)/gis
const XML_DECLARATION = /^\s*<\?xml\b[^>]*?encoding\s*=\s*["']([\w-]+)/

/** The encoding that a document names for itself. */
function declaredIn(bytes: Buffer, isHtml: boolean): string | null {
  const head = isomorphicDecode(bytes.subarray(0, HEAD_BYTES))
  for (const [, meta] of isHtml ? head.matchAll(META_OR_IGNORED) : []) {
    const encoding = meta && sniffHtmlEncoding(Buffer.from(meta), { defaultEncoding: '' })
    if (encoding) return encoding
  }
  const encoding = normalizeEncoding(XML_DECLARATION.exec(head)?.[1] ?? '')
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return encoding?.startsWith('utf-16') ? null : encoding
}

/**
 * Decodes a body as a browser does: by its byte order mark, its Content-Type or its own
 * declaration, in that order. With none of these, it is read like a file.
 */
export function textOfPage({ bytes, charset, mediaType, cut }: Page): string {
  const encoding =
    normalizeEncoding(charset?.replaceAll("'", '') ?? '') ??
    declaredIn(bytes, mediaType.includes('html'))
  if (encoding) return legacyHookDecode(bytes, encoding)
  const decoder = new FileDecoder()
  return decoder.decode(bytes) + (cut ? '' : decoder.end())
}
