import { MIMEType } from 'node:util'
import { hasCode, messageOf } from '@drover/contracts/errors'
import { type Environment, fetchPublic, ToolError } from '@drover/plugin'
import { isPdf } from '@drover/workspace/pdf'
import { decodeText } from '@drover/workspace/text'

export interface Page {
  /** The final URL, after redirects. */
  url: string
  /** From the Content-Type header or, if that says nothing or is wrong about a PDF, the body. */
  mediaType: string
  /** As the Content-Type header gives it. */
  charset: string | undefined
  bytes: Buffer
  /** True if the body was truncated at the size limit. */
  cut: boolean
}

export interface DownloadOptions {
  allow: readonly string[]
  env: Environment
  /** The most bytes to read of a body of this type, after decompression. */
  limitOf(mediaType: string): number | Promise<number>
}

export const PDF = 'application/pdf'
const UNKNOWN = 'application/octet-stream'

const HEADERS = {
  'user-agent': 'drover',
  accept: 'text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5',
}
/** Other types may be text, whatever they say, so their bodies decide. */
const NEVER_TEXT = /^(image|audio|video|font)\/(?!svg|mp2t)/
const HTML_START = /^\s*(<!doctype html|<(html|head|body)\b)/i
/** How much of a body shows what it is. */
const SNIFF_BYTES = 1024

/** Reads a Content-Type header. Of several values the last counts, and an invalid one is ignored. */
function typeOf(header: string | null): { essence: string; charset: string | undefined } {
  const types = (header?.split(',') ?? []).flatMap((value) =>
    /^\s*[\w.+-]+\/[\w.+-]+\s*(;|$)/.test(value) ? new MIMEType(value.trim()) : [],
  )
  const charset = types.findLast(({ params }) => params.has('charset'))?.params.get('charset')
  return { essence: types.at(-1)?.essence ?? UNKNOWN, charset: charset ?? undefined }
}

function sniff(start: Buffer, essence: string): string {
  if (isPdf(start, essence)) return PDF
  if (essence !== UNKNOWN && essence !== PDF) return essence
  return HTML_START.test(decodeText(start)) ? 'text/html' : UNKNOWN
}

export function notShowable({ url, mediaType }: Pick<Page, 'url' | 'mediaType'>): ToolError {
  return new ToolError(
    'TOOL_FAILED',
    `${url} is ${mediaType}, and only text and PDFs can be fetched.`,
  )
}

async function readPage(response: Response, limitOf: DownloadOptions['limitOf']): Promise<Page> {
  const { url, status, statusText, headers, body } = response
  if (!response.ok) throw new ToolError('TOOL_FAILED', `${url} answered ${status} ${statusText}.`)
  const { essence, charset } = typeOf(headers.get('content-type'))
  if (NEVER_TEXT.test(essence)) throw notShowable({ url, mediaType: essence })
  const reader = body?.getReader()
  const chunks: Uint8Array[] = []
  let size = 0
  async function readPast(bytes: number): Promise<Buffer> {
    while (size <= bytes) {
      const chunk: Uint8Array | undefined = (await reader?.read())?.value
      if (!chunk) break
      chunks.push(chunk)
      size += chunk.length
    }
    return Buffer.concat(chunks, Math.min(size, bytes))
  }
  const mediaType = sniff(await readPast(SNIFF_BYTES), essence)
  const bytes = await readPast(await limitOf(mediaType))
  return { url, mediaType, charset, bytes, cut: size > bytes.length }
}

export async function download(
  url: string,
  { allow, env, limitOf }: DownloadOptions,
  signal: AbortSignal,
): Promise<Page> {
  const request = { allow, env, signal, headers: HEADERS }
  try {
    return await fetchPublic(url, request, (response) => readPage(response, limitOf))
  } catch (error) {
    if (error instanceof ToolError) throw error
    throw hasCode(error, 'FORBIDDEN')
      ? new ToolError('DENIED', `${error.message}, so it was not fetched.`)
      : new ToolError('TOOL_FAILED', `${url} could not be fetched: ${messageOf(error)}`)
  }
}
