import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import { MIMEType } from 'node:util'
import { messageOf } from '@drover/contracts/errors'
import { type Environment, ToolError } from '@drover/plugin'
import { isPdf } from '@drover/workspace/pdf'
import { decodeText } from '@drover/workspace/text'
import { Agent, buildConnector, fetch, type Response } from 'undici'
import { mayConnect } from './addresses.ts'
import { proxyFor, tunnel } from './proxy.ts'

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

async function usableAddresses(host: string, allowed: readonly string[]): Promise<LookupAddress[]> {
  const usable = (await lookup(host, { all: true })).filter(({ address }) =>
    mayConnect(address, allowed),
  )
  if (usable.length > 0) return usable
  throw new ToolError('DENIED', `${host} is not on the public internet, so it was not fetched.`)
}

/**
 * An HTTP agent that connects only to allowed addresses. It checks the very addresses that it gives
 * to the socket or the proxy, so neither a redirect nor DNS rebinding can bypass the check.
 */
function guardedAgent(allowed: readonly string[], env: Environment, signal: AbortSignal): Agent {
  async function open(
    target: buildConnector.Options,
    done: buildConnector.Callback,
  ): Promise<void> {
    const { protocol, hostname } = target
    const port = target.port || (protocol === 'https:' ? '443' : '80')
    const proxy = proxyFor(env, protocol, hostname, port)
    const usable = await usableAddresses(hostname, allowed)
    const httpSocket =
      proxy &&
      (await tunnel(
        proxy,
        usable.map(({ address }) => address),
        port,
        signal,
      ))
    if (httpSocket && protocol === 'http:') return done(null, httpSocket)
    // With `autoSelectFamily`, the socket asks `lookup` for a list of addresses.
    buildConnector({
      lookup: (_host, _options, found) => found(null, usable),
      autoSelectFamily: true,
    })({ ...target, httpSocket }, done)
  }
  return new Agent({
    connect: (target, done) => void open(target, done).catch((error: Error) => done(error, null)),
  })
}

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
  const dispatcher = guardedAgent(allow, env, signal)
  try {
    return await readPage(await fetch(url, { dispatcher, signal, headers: HEADERS }), limitOf)
  } catch (error) {
    const cause = (error as Error).cause ?? error
    throw cause instanceof ToolError
      ? cause
      : new ToolError('TOOL_FAILED', `${url} could not be fetched: ${messageOf(cause)}`)
  } finally {
    await dispatcher.destroy()
  }
}
