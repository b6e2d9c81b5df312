import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { LIMITS } from '@drover/contracts/limits'
import {
  isJSONRPCRequest,
  ProtocolErrorCode,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'
import {
  DEFAULT_INHERITED_ENV_VARS,
  StdioClientTransport,
} from '@modelcontextprotocol/client/stdio'
import type { Config } from './config.ts'
import { ExactReadBuffer, exactFetch } from './exact-results.ts'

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

export function transportOf(
  { command, args, env, cwd, url = '', headers }: Config,
  onStderr: (line: string) => void,
): Transport {
  if (!command)
    return new HttpTransport(new URL(url), { requestInit: { headers }, fetch: exactFetch })
  const transport = new StdioClientTransport({
    command,
    args,
    cwd,
    env: { ...WITHHELD, ...env },
    stderr: 'pipe',
  })
  // The library has no option for this. The test of exact numbers fails if it renames the field.
  Object.assign(transport, { _readBuffer: new ExactReadBuffer(LIMITS.eventBytes) })
  createInterface(transport.stderr as Readable).on('line', onStderr)
  return transport
}
