import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { LIMITS } from '@drover/contracts/limits'
import { proxiesOf, ToolError } from '@drover/plugin'
import {
  type Client,
  isJSONRPCRequest,
  ProtocolErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'
import {
  DEFAULT_INHERITED_ENV_VARS,
  StdioClientTransport,
} from '@modelcontextprotocol/client/stdio'
import type { Config } from './config.ts'
import { RepairingReadBuffer, repairingFetch } from './repaired-streams.ts'

export const STREAM_ENDED = 'its response ended early'
const END_SESSION_MS = 2000

/**
 * The library passes these variables to the server by default. Setting them to undefined removes
 * them.
 */
const WITHHELD = Object.fromEntries(
  DEFAULT_INHERITED_ENV_VARS.filter((name) => name !== 'PATH' && name !== 'HOME').map((name) => [
    name,
    undefined,
  ]),
) as unknown as Record<string, string>

/** The variables that send a server's own requests through the worker's proxy. */
function proxyVariables(): Record<string, string> {
  const { httpProxy, httpsProxy, noProxy } = proxiesOf(process.env)
  if (!httpProxy && !httpsProxy) return {}
  const values = { http_proxy: httpProxy, https_proxy: httpsProxy || httpProxy, no_proxy: noProxy }
  const spellings = Object.entries(values).flatMap(([name, value]) =>
    [name, name.toUpperCase()].map((spelling) => [spelling, value]),
  )
  return { ...Object.fromEntries(spellings), NODE_USE_ENV_PROXY: '1' }
}

/**
 * Fails a call as soon as the server dies in mid-response. The library would wait for the whole
 * timeout.
 */
class HttpTransport extends StreamableHTTPClientTransport {
  override send(
    ...[message, options]: Parameters<StreamableHTTPClientTransport['send']>
  ): Promise<void> {
    if (!isJSONRPCRequest(message) || message.method !== 'tools/call')
      return super.send(message, options)
    const error = { code: ProtocolErrorCode.InternalError, message: STREAM_ENDED }
    // The client ignores this error if the call already has its result.
    return super.send(message, {
      ...options,
      onRequestStreamEnd: () => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error }),
    })
  }
}

/** Whether the server has the HTTP+SSE transport, which came before Streamable HTTP. */
export function usesSse({ url, sse }: Config): boolean {
  return url !== undefined && (sse ?? /\/sse\/?$/.test(new URL(url).pathname))
}

/** The config for a connection that carries a caller's credential, in place of the row's own. */
export function withCredential(config: Config, secret: string): Config {
  const { credential, credentialHeader: header, headers } = config
  if (/[^ -~]/.test(secret))
    throw new ToolError(
      'CREDENTIAL_UNAVAILABLE',
      `The credential "${credential}" has a line break or a character outside ASCII, so no header can carry it.`,
    )
  // A secret with a space, such as "Basic dXNlcjpwYXNz", has its own scheme.
  const value = header === 'authorization' && !secret.includes(' ') ? `Bearer ${secret}` : secret
  const others = Object.entries(headers).filter(([name]) => name.toLowerCase() !== header)
  return { ...config, headers: { ...Object.fromEntries(others), [header]: value } }
}

/** Closes a connection, and lets a server that has sessions forget this one. */
export async function endSession(client: Client): Promise<void> {
  const { transport } = client
  if (transport instanceof HttpTransport)
    await Promise.race([
      transport.terminateSession().catch(() => {}),
      sleep(END_SESSION_MS, undefined, { ref: false }),
    ])
  await client.close().catch(() => {})
}

export function transportOf(config: Config, onStderr: (line: string) => void): Transport {
  const { command, args, env, cwd, url = '', headers } = config
  if (!command) {
    const Http = usesSse(config) ? SSEClientTransport : HttpTransport
    return new Http(new URL(url), { requestInit: { headers }, fetch: repairingFetch })
  }
  const setsProxy = Object.keys(env ?? {}).some((name) => /^https?_proxy$/i.test(name))
  const transport = new StdioClientTransport({
    command,
    args,
    cwd,
    env: { ...WITHHELD, ...(setsProxy ? {} : proxyVariables()), ...env },
    stderr: 'pipe',
  })
  // The library has no option for this. The test of exact numbers fails if it renames the field.
  Object.assign(transport, { _readBuffer: new RepairingReadBuffer(LIMITS.eventBytes) })
  createInterface(transport.stderr as Readable).on('line', onStderr)
  return transport
}
