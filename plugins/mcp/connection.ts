import type { JsonObject } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import { ToolError, type ToolInvocation } from '@drover/plugin'
import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  SseError,
  type Tool,
} from '@modelcontextprotocol/client'
import type { Logger } from 'pino'
import type { Config } from './config.ts'
import { originalOf } from './messages.ts'
import { STREAM_ENDED, transportOf, usesSse } from './transports.ts'

/** The timeout of the handshake, and of listing all pages of tools. */
const CONNECT_MS = 60_000
const RETRY_MS = { first: 250, max: 5000 }
/**
 * How often to list the tools again. A server need not announce changes, and one that restarts
 * cannot.
 */
const RELIST_MS = 60_000

/**
 * Whether the server no longer knows the MCP session, as after a restart. It has then not run the
 * call. The protocol says to answer 404, but many answer 400.
 */
function lostSession(error: unknown, { transport }: Client): boolean {
  return (
    error instanceof SdkHttpError &&
    [400, 404].includes(error.status) &&
    transport?.sessionId !== undefined
  )
}

function describe(error: unknown): string {
  return error instanceof Error && error.cause
    ? `${error.message}: ${describe(error.cause)}`
    : messageOf(error)
}

/** What a server offers. The tools are as it wrote them, and only their names have been checked. */
export interface Offer {
  tools: (JsonObject & { name: string })[]
  instructions: string | undefined
}

/** A server that has only prompts or resources does not know the method. */
function noTools(error: unknown): { tools: Tool[] } {
  if (error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound)
    return { tools: [] }
  throw error
}

/** The connection to one MCP server. It reconnects whenever it is lost, until `close`. */
export class McpConnection {
  readonly #name: string
  readonly #config: Config
  readonly #log: Logger
  readonly #onOffer: (offer: Offer) => Promise<void>
  readonly #closed = new AbortController()
  #client: Promise<Client> | undefined
  #timer: NodeJS.Timeout | undefined
  #failures = 0
  #recentStderr = ''

  constructor(name: string, config: Config, log: Logger, onOffer: (offer: Offer) => Promise<void>) {
    this.#name = name
    this.#config = config
    this.#log = log.child({ mcp: name })
    this.#onOffer = onOffer
  }

  /** Lists the tools, and schedules the next listing. It never rejects. */
  async refresh(): Promise<void> {
    const connecting = this.#connect()
    try {
      const client = await connecting
      const signal = AbortSignal.any([this.#closed.signal, AbortSignal.timeout(CONNECT_MS)])
      const { tools } = await client
        .listTools(undefined, { signal, cacheMode: 'refresh' })
        .catch(noTools)
      if (this.#closed.signal.aborted) return
      await this.#onOffer({
        tools: tools.map((tool) => ({ ...originalOf(tool), name: tool.name })),
        instructions: client.getInstructions(),
      })
      if (this.#failures > 0) this.#log.info(`the MCP server "${this.#name}" is up`)
      this.#failures = 0
      this.#refreshIn(RELIST_MS)
    } catch (error) {
      if (this.#closed.signal.aborted) return
      if (this.#failures++ === 0)
        this.#log.warn(`${this.#unreachable(error)} ${this.#recentStderr}`.trim())
      // Keep a stdio connection, since closing it would kill the calls that the server is running.
      if (this.#config.url) this.#retire(connecting)
      this.#retry()
    }
  }

  /** Returns the result as the server wrote it. */
  async call(
    tool: Tool,
    input: Record<string, unknown>,
    call: ToolInvocation,
    retry = true,
  ): Promise<JsonObject> {
    const connecting = this.#connect()
    const client = await connecting.catch((error: unknown) => {
      throw new ToolError('TOOL_UNAVAILABLE', `The call was not run: ${this.#unreachable(error)}`)
    })
    try {
      const result = await client.callTool(
        {
          name: tool.name,
          arguments: input,
          _meta: { 'drover/idempotency-key': call.idempotencyKey, traceparent: call.traceparent },
        },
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
    } catch (error) {
      if (call.signal.aborted || (error instanceof ProtocolError && error.message !== STREAM_ENDED))
        throw error
      if (retry && lostSession(error, client)) {
        this.#retire(connecting)
        this.#retry()
        return this.call(tool, input, call, false)
      }
      if (error instanceof SdkHttpError && error.status < 500) throw error
      if (((error as Error).cause as NodeJS.ErrnoException | undefined)?.code === 'ECONNREFUSED')
        throw new ToolError('TOOL_UNAVAILABLE', `The call was not run: ${this.#unreachable(error)}`)
      throw new ToolError(
        'TOOL_OUTCOME_UNKNOWN',
        `The MCP server "${this.#name}" gave no result (${describe(error)}). The call may have taken effect: check before you repeat it.`,
      )
    }
  }

  async close(): Promise<void> {
    this.#closed.abort()
    clearTimeout(this.#timer)
    await this.#client?.then((client) => client.close()).catch(() => {})
  }

  #unreachable(error: unknown): string {
    return `the MCP server "${this.#name}" is unreachable (${describe(error)}).`
  }

  #connect(): Promise<Client> {
    if (this.#client) return this.#client
    const connecting = this.#negotiate().then((client) => {
      client.onclose = () => {
        if (this.#client !== connecting) return
        this.#client = undefined
        this.#retry()
      }
      return client
    })
    connecting.catch(() => {
      if (this.#client === connecting) this.#client = undefined
    })
    this.#client = connecting
    return connecting
  }

  /**
   * Some stdio servers of the previous protocol never answer a request that comes before
   * `initialize`, so silence is taken to mean that protocol. If the server then rejects it, the
   * server was only slow to start.
   */
  async #negotiate(): Promise<Client> {
    const { command, probeMs } = this.#config
    if (!command) return this.#open(CONNECT_MS)
    const started = performance.now()
    return this.#open(probeMs).catch((error: unknown) => {
      if (this.#closed.signal.aborted || performance.now() - started < probeMs) throw error
      return this.#open(CONNECT_MS)
    })
  }

  async #open(probeMs: number): Promise<Client> {
    const client = new Client(
      { name: 'drover', version: '1' },
      {
        versionNegotiation: {
          mode: usesSse(this.#config) ? 'legacy' : 'auto',
          probe: { timeoutMs: probeMs },
        },
        listChanged: { tools: { autoRefresh: false, onChanged: () => this.#refreshIn(0) } },
        logger: {},
      },
    )
    // With HTTP+SSE, the session and its open calls end with the one stream.
    client.onerror = (error) => {
      if (error instanceof SseError) client.close().catch(() => {})
    }
    try {
      await client.connect(transportOf(this.#config, this.#onStderr), {
        signal: this.#closed.signal,
        timeout: CONNECT_MS,
      })
      return client
    } catch (error) {
      client.close().catch(() => {})
      throw error
    }
  }

  readonly #onStderr = (line: string): void => {
    this.#recentStderr = `${this.#recentStderr}\n${line}`.slice(-1000)
    this.#log.debug(line)
  }

  /** Stops using a connection, and closes it once its running calls have had time to finish. */
  #retire(connecting: Promise<Client>): void {
    if (this.#client !== connecting) return
    this.#client = undefined
    const close = (): void => {
      clearTimeout(timer)
      this.#closed.signal.removeEventListener('abort', close)
      connecting.then((client) => client.close()).catch(() => {})
    }
    const timer = setTimeout(close, this.#config.timeoutMs).unref()
    this.#closed.signal.addEventListener('abort', close)
  }

  #retry(): void {
    this.#refreshIn(Math.min(RETRY_MS.first * 2 ** this.#failures, RETRY_MS.max))
  }

  #refreshIn(ms: number): void {
    clearTimeout(this.#timer)
    if (!this.#closed.signal.aborted) this.#timer = setTimeout(() => this.refresh(), ms).unref()
  }
}
