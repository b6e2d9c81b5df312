import type { JsonObject } from '@drover/contracts/content'
import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  SseError,
  type Tool,
} from '@modelcontextprotocol/client'
import type { Logger } from 'pino'
import { failureOf, type McpCall, notRun, rejectionOf, send, unreachable } from './calls.ts'
import type { Config } from './config.ts'
import { originalOf } from './messages.ts'
import { endSession, transportOf, usesSse, withCredential } from './transports.ts'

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

/** What a server offers. The tools are as it wrote them, and only their names have been checked. */
export interface Listing {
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
  readonly #onListing: (listing: Listing) => Promise<void>
  readonly #closed = new AbortController()
  #client: Promise<Client> | undefined
  #timer: NodeJS.Timeout | undefined
  #failures = 0
  #recentStderr = ''
  #hasSentSecret = false

  constructor(
    name: string,
    config: Config,
    log: Logger,
    onListing: (listing: Listing) => Promise<void>,
  ) {
    this.#name = name
    this.#config = config
    this.#log = log.child({ mcp: name })
    this.#onListing = onListing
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
      await this.#onListing({
        tools: tools.map((tool) => ({ ...originalOf(tool), name: tool.name })),
        instructions: client.getInstructions(),
      })
      if (this.#failures > 0) this.#log.info(`the MCP server "${this.#name}" is up`)
      this.#failures = 0
      this.#refreshIn(RELIST_MS)
    } catch (error) {
      if (this.#closed.signal.aborted) return
      if (this.#failures++ === 0)
        this.#log.warn(`${unreachable(this.#name, error)} ${this.#recentStderr}`.trim())
      // Keep a stdio connection, since closing it would kill the calls that the server is running.
      if (this.#config.url) this.#retire(connecting)
      this.#retry()
    }
  }

  /** Returns the result as the server wrote it. */
  async call(request: McpCall, retry = true): Promise<JsonObject> {
    const { secret } = request
    if (secret !== undefined && this.#config.url) return this.#callAlone(request, secret)
    const connecting = this.#connect()
    const client = await connecting.catch((error: unknown) => {
      throw notRun(this.#name, error)
    })
    this.#hasSentSecret ||= secret !== undefined
    try {
      return await send(client, request)
    } catch (error) {
      if (!retry || !lostSession(error, client)) throw failureOf(this.#name, error, request)
      this.#retire(connecting)
      this.#retry()
      return this.call(request, false)
    }
  }

  /**
   * Gives a call with a credential its own connection. A server may tie an MCP session to whoever
   * opened it, or keep state in it, so callers must not share one.
   */
  async #callAlone(request: McpCall, secret: string): Promise<JsonObject> {
    const name = this.#name
    const config = withCredential(this.#config, secret)
    const client = await this.#open(CONNECT_MS, config, request.call.signal).catch(
      (error: unknown) => {
        request.call.signal.throwIfAborted()
        throw rejectionOf(name, error) ?? notRun(name, error)
      },
    )
    try {
      return await send(client, { ...request, secret: undefined })
    } catch (error) {
      throw rejectionOf(name, error) ?? failureOf(name, error, request)
    } finally {
      void endSession(client)
    }
  }

  async close(): Promise<void> {
    this.#closed.abort()
    clearTimeout(this.#timer)
    await this.#client?.then((client) => client.close()).catch(() => {})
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

  async #open(
    probeMs: number,
    config = this.#config,
    signal = this.#closed.signal,
  ): Promise<Client> {
    const isShared = config === this.#config
    const client = new Client(
      { name: 'drover', version: '1' },
      {
        versionNegotiation: {
          mode: usesSse(config) ? 'legacy' : 'auto',
          probe: { timeoutMs: probeMs },
        },
        listChanged: isShared
          ? { tools: { autoRefresh: false, onChanged: () => this.#refreshIn(0) } }
          : undefined,
        logger: {},
      },
    )
    // With HTTP+SSE, the session and its open calls end with the one stream.
    client.onerror = (error) => {
      if (error instanceof SseError) client.close().catch(() => {})
    }
    try {
      await client.connect(transportOf(config, this.#onStderr), {
        signal,
        timeout: CONNECT_MS,
      })
      return client
    } catch (error) {
      client.close().catch(() => {})
      throw error
    }
  }

  readonly #onStderr = (line: string): void => {
    // The server may print any credential that it has been sent.
    if (this.#hasSentSecret) return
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
