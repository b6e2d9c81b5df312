import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import { MIMEType } from 'node:util'
import { messageOf } from '@drover/contracts/errors'
import { type Environment, ToolError } from '@drover/plugin'
import { Agent, buildConnector, fetch, type Response } from 'undici'
import { mayConnect } from './addresses.ts'
import { proxyFor, tunnel } from './proxy.ts'

export interface Page {
  /** The final URL, after redirects. */
  url: string
  mediaType: string
  text: string
  /** True if the body was truncated at the size limit. */
  cut: boolean
}

const HEADERS = {
  'user-agent': 'drover',
  accept: 'text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5',
}
const TEXTUAL = /^text\/|[/+](json|xml|yaml|javascript)$/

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

/** The limit counts bytes after decompression. */
async function readPage(response: Response, maxBytes: number): Promise<Page> {
  const { url, status, statusText, headers, body } = response
  if (!response.ok) throw new ToolError('TOOL_FAILED', `${url} answered ${status} ${statusText}.`)
  const { essence: mediaType, params } = new MIMEType(headers.get('content-type') ?? 'text/plain')
  if (!TEXTUAL.test(mediaType))
    throw new ToolError('TOOL_FAILED', `${url} is ${mediaType}, and only text can be fetched.`)
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of body ?? []) {
    chunks.push(chunk)
    size += chunk.length
    if (size > maxBytes) break
  }
  const text = new TextDecoder(params.get('charset') ?? 'utf-8').decode(
    Buffer.concat(chunks, Math.min(size, maxBytes)),
  )
  return { url, mediaType, text, cut: size > maxBytes }
}

export async function download(
  url: string,
  { allow, maxBytes, env }: { allow: readonly string[]; maxBytes: number; env: Environment },
  signal: AbortSignal,
): Promise<Page> {
  const dispatcher = guardedAgent(allow, env, signal)
  try {
    return await readPage(await fetch(url, { dispatcher, signal, headers: HEADERS }), maxBytes)
  } catch (error) {
    const cause = (error as Error).cause ?? error
    throw cause instanceof ToolError
      ? cause
      : new ToolError('TOOL_FAILED', `${url} could not be fetched: ${messageOf(cause)}`)
  } finally {
    await dispatcher.destroy()
  }
}
