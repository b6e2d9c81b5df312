import { connect } from 'node:net'
import { TLSSocket } from 'node:tls'
import pg from 'pg'
import {
  isDisconnection,
  isTimeout,
  isTransient,
  Outage,
  Overdue,
  Rejection,
  Silence,
} from './failures.ts'
import { applying, PooledSession, resetReadOnly, SERVER, type Settings } from './pooler.ts'
import { explainTls } from './tls.ts'

/**
 * A connection counts as lost if a statement gets no byte back for this long, unless the health
 * check sees the server running it.
 */
const SILENCE_MS = 3000
const CONNECT_MS = 5000
/** A large statement gets extra time to reach the server, at this rate. */
const UPLOAD_BYTES_PER_MS = 2000
const CANCEL_REQUEST = 80877102

/** A statement that PostgreSQL has been running for some time. */
export interface Activity {
  /** The start of its text. */
  query: string
  /** The statement has run, and its commit waits for the disk or for a synchronous replica. */
  committing: boolean
}

/** What the server, or a pooler in its place, calls this connection. */
interface BackendKey {
  processID: number
  secretKey: number
}

/** A statement or a connection attempt that is in progress. */
interface Wait {
  /** The statement. It is unset while connecting. */
  text?: string
  /** The time left until the statement's timeout. */
  leftMs: number
  /** How long the server has shown no sign of life. */
  quietMs: number
  maxQuietMs: number
  cancelled?: boolean
  reject(error: unknown): void
}

/**
 * One connection to PostgreSQL, on which every wait has a timeout. Time advances only in `tick`, so
 * a statement needs no timer of its own, and a pause of this process does not cause a timeout.
 */
export class Connection {
  readonly #client: pg.Client & Partial<BackendKey>
  readonly #onClose: (loss?: Outage) => void
  #closedBy: Outage | undefined
  #wait: Wait | undefined
  #pooled: PooledSession | undefined
  #received = 0
  #retiredBy: Outage | undefined

  /** `onClose` is given the cause if the connection was lost after it had opened. */
  constructor(config: pg.ClientConfig, onClose: (loss?: Outage) => void) {
    this.#client = new pg.Client({
      ...config,
      application_name: 'drover',
      keepAlive: true,
      keepAliveInitialDelayMillis: 5000,
    })
    this.#onClose = onClose
    this.#client.on('error', (error) => this.#lose(new Outage(error)))
  }

  get closed(): boolean {
    return this.#closedBy !== undefined
  }

  get isPooled(): boolean {
    return this.#pooled !== undefined
  }

  get isEncrypted(): boolean {
    return this.#socket instanceof TLSSocket
  }

  get #socket() {
    return this.#client.connection.stream as ReturnType<typeof connect>
  }

  /** Connects. Every statement then runs with `settings`. */
  async open(settings: Settings): Promise<void> {
    await this.#connect()
    // A pooler makes up the process id that it reports. Its sessions must not keep the settings.
    const { rows } = await this.query<{ pooledServer: string | null }>({
      text: `select case when pg_backend_pid() <> ${this.#client.processID ?? 0}
          then case when ${resetReadOnly('session')} is not null then ${SERVER} end
        when ${applying(settings, 'session')} is not null then null end as "pooledServer"`,
    })
    const server = rows[0]?.pooledServer
    if (server) this.#pooled = new PooledSession(this.#client, settings, server)
  }

  #connect(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#wait = { leftMs: Infinity, quietMs: 0, maxQuietMs: CONNECT_MS, reject }
      this.#client.connect((error: Error | null) => {
        if (error)
          return this.close(
            this.#isTemporary(error) ? new Outage(error) : new Rejection(explainTls(error)),
          )
        this.#wait = undefined
        resolve()
      })
    })
  }

  /**
   * Runs one statement, and must not be called again until that ends. A statement that runs past
   * `timeoutMs` is cancelled, which also closes the connection.
   */
  query<Row extends pg.QueryResultRow>(
    statement: pg.QueryConfig,
    timeoutMs = Infinity,
  ): Promise<pg.QueryResult<Row>> {
    return new Promise((resolve, reject) => {
      if (this.#closedBy) throw this.#closedBy
      const wait: Wait = {
        text: statement.text,
        leftMs: timeoutMs,
        quietMs: 0,
        maxQuietMs: SILENCE_MS,
        reject,
      }
      const sent = this.#socket.bytesWritten
      const done = (error: Error | undefined, result: pg.QueryResult<Row>) => {
        if (error instanceof Outage) return this.#lose(error)
        if (isDisconnection(error)) return this.#lose(new Outage(error))
        this.#wait = undefined
        // The cancel may have ended the wait for a synchronous replica, so a success is unreliable.
        if (!error && wait.cancelled)
          reject(new Outage('a statement ended just as it was cancelled'))
        else if (!error) resolve(result)
        else if (wait.cancelled && isTimeout(error))
          reject(new Overdue(`it ran for more than ${timeoutMs} ms`))
        else reject(isTransient(error) ? new Outage(error) : error)
        // A cancel request that is still on its way would hit the next statement.
        if (wait.cancelled || this.#retiredBy) this.close(this.#retiredBy)
      }
      if (this.#pooled) this.#pooled.query(statement, done)
      else this.#client.query<Row>(statement, done)
      wait.maxQuietMs += (this.#socket.bytesWritten - sent) / UPLOAD_BYTES_PER_MS
      this.#wait = wait
    })
  }

  tick(ms: number): void {
    const wait = this.#wait
    if (!wait) return
    const { bytesRead } = this.#socket
    wait.leftMs -= ms
    wait.quietMs = bytesRead > this.#received && wait.leftMs > 0 ? 0 : wait.quietMs + ms
    this.#received = bytesRead
    if (wait.quietMs <= wait.maxQuietMs) return
    const silence = new Silence(`no answer for ${Math.floor(wait.maxQuietMs / 1000)} s`)
    if (wait.text) this.#lose(silence)
    else this.close(silence)
  }

  /**
   * Uses the server's list of running statements to tell a slow statement from a lost one. It
   * matches them by text, because a pooler hides the server's process ids.
   */
  observe(activities: readonly Activity[]): void {
    const wait = this.#wait
    const text = this.#pooled?.text ?? wait?.text
    const matches = activities.filter(({ query }) => text?.startsWith(query))
    if (!wait || wait.cancelled || matches.length === 0) return
    if (wait.leftMs > 0) wait.quietMs = 0
    // Cancelling the wait for a replica would report a commit that the replica does not have, so
    // that statement is left to fail by silence.
    else if (!matches.some(({ committing }) => committing)) this.#cancel(wait)
  }

  /** Closes the connection once its current statement, if any, has ended. */
  retire(cause: Outage): void {
    if (this.#wait) this.#retiredBy = cause
    else this.close(cause)
  }

  close(cause = new Outage('the connection was closed')): void {
    this.#end(cause)
  }

  #lose(cause: Outage): void {
    this.#end(cause, cause)
  }

  #end(cause: Outage, loss?: Outage): void {
    if (this.#closedBy) return
    this.#closedBy = cause
    this.#wait?.reject(cause)
    // The socket is destroyed at once, because a dead server would never confirm the close.
    void this.#client.end()
    this.#socket.destroy()
    this.#onClose(loss)
  }

  /** Whether a failure to connect came from the network, or from a server that is not ready yet. */
  #isTemporary(error: Error): boolean {
    if (error instanceof pg.DatabaseError) return isDisconnection(error) || isTransient(error)
    const isReset = 'code' in error && error.code === 'ECONNRESET'
    return (
      isReset || 'syscall' in error || error instanceof AggregateError || this.#socket.readableEnded
    )
  }

  /** Sends the protocol's cancel request, which poolers forward. `pg` has no public API for it. */
  #cancel(wait: Wait): void {
    wait.cancelled = true
    wait.quietMs = 0
    const { host, port, processID = 0, secretKey = 0 } = this.#client
    const request = Buffer.alloc(16)
    for (const [index, word] of [request.length, CANCEL_REQUEST, processID, secretKey].entries())
      request.writeInt32BE(word, 4 * index)
    const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host)
    socket.on('error', () => {}).setTimeout(SILENCE_MS, () => socket.destroy())
    socket.write(request)
  }
}
