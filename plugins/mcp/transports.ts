import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { LIMITS } from '@drover/contracts/limits'
import {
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
import { MendingReadBuffer, mendingFetch } from './mended-streams.ts'

export const STREAM_ENDED = 'its response ended early'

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

export function transportOf(config: Config, onStderr: (line: string) => void): Transport {
  const { command, args, env, cwd, url = '', headers } = config
  if (!command) {
    const Http = usesSse(config) ? SSEClientTransport : HttpTransport
    return new Http(new URL(url), { requestInit: { headers }, fetch: mendingFetch })
  }
  const transport = new StdioClientTransport({
    command,
    args,
    cwd,
    env: { ...WITHHELD, ...env },
    stderr: 'pipe',
  })
  // The library has no option for this. The test of exact numbers fails if it renames the field.
  Object.assign(transport, { _readBuffer: new MendingReadBuffer(LIMITS.eventBytes) })
  createInterface(transport.stderr as Readable).on('line', onStderr)
  return transport
}
