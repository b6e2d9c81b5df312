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

/** The library passes these on unless they are overridden, and a variable that is undefined is not set. */
const WITHHELD = Object.fromEntries(
  DEFAULT_INHERITED_ENV_VARS.filter((name) => name !== 'PATH' && name !== 'HOME').map((name) => [
    name,
    undefined,
  ]),
) as unknown as Record<string, string>

/** The library waits out a call's whole timeout when the server dies in mid-response. This fails the call instead. */
class HttpTransport extends StreamableHTTPClientTransport {
  override send(
    ...[message, options]: Parameters<StreamableHTTPClientTransport['send']>
  ): Promise<void> {
    if (!isJSONRPCRequest(message) || message.method !== 'tools/call')
      return super.send(message, options)
    const error = { code: ProtocolErrorCode.InternalError, message: STREAM_ENDED }
    // A call that already has its result takes no notice of a second.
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
  // The library has no option for this. A test of exact results fails if it renames the field.
  Object.assign(transport, { _readBuffer: new ExactReadBuffer(LIMITS.eventBytes) })
  createInterface(transport.stderr as Readable).on('line', onStderr)
  return transport
}
