/** Sends one tool call, and explains its failure. */
import type { JsonObject } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import { ToolError, type ToolInvocation } from '@drover/plugin'
import {
  type Client,
  ProtocolError,
  SdkHttpError,
  SseError,
  type Tool,
} from '@modelcontextprotocol/client'
import { originalOf } from './messages.ts'
import { STREAM_ENDED } from './transports.ts'

export interface McpCall {
  tool: Tool
  input: Record<string, unknown>
  call: ToolInvocation
  /** The caller's credential. */
  secret?: string
}

/** Returns the result as the server wrote it. A `secret` is sent in `_meta`. */
export async function send(
  client: Client,
  { tool, input, call, secret }: McpCall,
): Promise<JsonObject> {
  const _meta = {
    'drover/idempotency-key': call.idempotencyKey,
    'drover/tenant': call.tenant,
    'drover/principal': call.principal,
    'drover/metadata': call.metadata,
    'drover/credential': secret,
    traceparent: call.traceparent,
  }
  const result = await client.callTool(
    { name: tool.name, arguments: input, _meta },
    {
      toolDefinition: tool,
      signal: call.signal,
      // The worker's own timeout aborts the signal. This disables the library's 60 s default.
      timeout: 2 ** 31 - 1,
      onprogress: ({ progress, total, message }) =>
        call.progress(`${message ?? (total ? `${progress}/${total}` : progress)}\n`),
    },
  )
  return originalOf(result)
}

function describe(error: unknown): string {
  return error instanceof Error && error.cause
    ? `${error.message}: ${describe(error.cause)}`
    : messageOf(error)
}

export function unreachable(server: string, error: unknown): string {
  return `the MCP server "${server}" is unreachable (${describe(error)}).`
}

export function notRun(server: string, error: unknown): ToolError {
  return new ToolError('TOOL_UNAVAILABLE', `The call was not run: ${unreachable(server, error)}`)
}

/** The error for a 401, or undefined if this is another failure. */
export function rejectionOf(server: string, error: unknown): ToolError | undefined {
  const status =
    error instanceof SdkHttpError ? error.status : error instanceof SseError && error.code
  if (status !== 401) return undefined
  return new ToolError(
    'CREDENTIAL_REJECTED',
    `The call was not run: the MCP server "${server}" rejected the stored credential.`,
  )
}

/** What to throw when `send` has failed. */
export function failureOf(server: string, error: unknown, { call }: McpCall): unknown {
  if (call.signal.aborted || (error instanceof ProtocolError && error.message !== STREAM_ENDED))
    return error
  if (error instanceof SdkHttpError && error.status < 500) return error
  if (((error as Error).cause as NodeJS.ErrnoException | undefined)?.code === 'ECONNREFUSED')
    return notRun(server, error)
  return new ToolError(
    'TOOL_OUTCOME_UNKNOWN',
    `The MCP server "${server}" gave no result (${describe(error)}). The call may have taken effect: check before you repeat it.`,
  )
}
