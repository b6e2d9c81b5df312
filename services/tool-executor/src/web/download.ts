import { lookup } from 'node:dns'
import { isIP, type LookupFunction } from 'node:net'
import { MIMEType } from 'node:util'
import { messageOf } from '@drover/contracts/errors'
import { ToolError } from '@drover/plugin/tool'
import { Agent, buildConnector, fetch, type Response } from 'undici'
import { mayConnect } from './addresses.ts'

export interface Page {
  /** Where the redirects ended. */
  url: string
  mediaType: string
  text: string
  /** The body went on past the limit. */
  cut: boolean
}

const HEADERS = { 'user-agent': 'drover', accept: 'text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5' }
const TEXTUAL = /^text\/|[/+](json|xml|yaml|javascript)$/

function refusal(host: string): ToolError {
  return new ToolError('DENIED', `${host} is not on the public internet, so it was not fetched.`)
}

/** The rule is applied to the very addresses that a socket is given, so neither a redirect nor DNS can get round it. */
function guardedAgent(allowed: readonly string[]): Agent {
  const checkedLookup: LookupFunction = (host, options, done) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      const usable = error ? [] : found.filter(({ address }) => mayConnect(address, allowed))
      if (usable.length === 0) done(error ?? refusal(host), [])
      else done(null, usable)
    })
  // `autoSelectFamily` makes the socket ask for a list. It looks nothing up for a host that is an address.
  const connect = buildConnector({ lookup: checkedLookup, autoSelectFamily: true })
  return new Agent({
    connect: (target, done) =>
      isIP(target.hostname) && !mayConnect(target.hostname, allowed)
        ? done(refusal(target.hostname), null)
        : connect(target, done),
  })
}

/** The limit counts bytes after decompression. */
async function readPage(response: Response, maxBytes: number): Promise<Page> {
  const { url, status, statusText, headers, body } = response
  if (!response.ok) throw new ToolError('TOOL_FAILED', `${url} answered ${status} ${statusText}.`)
  const { essence: mediaType, params } = new MIMEType(headers.get('content-type') ?? 'text/plain')
  if (!TEXTUAL.test(mediaType)) throw new ToolError('TOOL_FAILED', `${url} is ${mediaType}, and only text can be fetched.`)
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of body ?? []) {
    chunks.push(chunk)
    size += chunk.length
    if (size > maxBytes) break
  }
  const text = new TextDecoder(params.get('charset') ?? 'utf-8').decode(Buffer.concat(chunks, Math.min(size, maxBytes)))
  return { url, mediaType, text, cut: size > maxBytes }
}

export async function download(
  url: string,
  { allow, maxBytes }: { allow: readonly string[]; maxBytes: number },
  signal: AbortSignal,
): Promise<Page> {
  const dispatcher = guardedAgent(allow)
  try {
    return await readPage(await fetch(url, { dispatcher, signal, headers: HEADERS }), maxBytes)
  } catch (error) {
    const cause = (error as Error).cause ?? error
    throw cause instanceof ToolError ? cause : new ToolError('TOOL_FAILED', `${url} could not be fetched: ${messageOf(cause)}`)
  } finally {
    await dispatcher.destroy()
  }
}
