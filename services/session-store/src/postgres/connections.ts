import { FORMAT } from '@drover/contracts/format'
import type { Environment } from '@drover/kernel/load'
import type pg from 'pg'
import { type Activity, Connection } from './connection.ts'
import { isReadOnly, Outage, Rejection } from './failures.ts'
import { LEAVE_READ_ONLY_SERVER, type Settings } from './pooler.ts'
import { waysToConnect } from './tls.ts'

const TICK_MS = 250

/** A store's connections to PostgreSQL. It drives their timeouts and closes them together. */
export class Connections {
  readonly #url: string
  readonly #env: Environment
  readonly #onLoss: (cause: Outage) => void
  readonly #open = new Set<Connection>()
  readonly #timer = setInterval(() => {
    for (const connection of this.#open) connection.tick(TICK_MS)
  }, TICK_MS)
  /** Connections that stay open when another one is lost. */
  readonly #independent = new WeakSet<Connection>()
  #stopped = false

  constructor(url: string, env: Environment, onLoss: (cause: Outage) => void) {
    this.#url = url
    this.#env = env
    this.#onLoss = onLoss
  }

  /** Opens a connection whose statements run with `settings`. */
  async open(settings: Settings = {}): Promise<Connection> {
    const [best, fallback] = await Promise.try(waysToConnect, this.#url, this.#env).catch(
      (error: unknown) => Promise.reject(new Rejection(error)),
    )
    try {
      return await this.#openWith(best, settings)
    } catch (error) {
      if (!fallback || !(error instanceof Rejection)) throw error
      // If the server has TLS, its first refusal is the one that names the fault.
      const hasTls = !error.message.includes('does not support SSL')
      return this.#openWith(fallback, settings).catch((second: unknown) =>
        Promise.reject(hasTls && second instanceof Rejection ? error : second),
      )
    }
  }

  /** For a migration, which disconnects every other connection, including this store's own. */
  async openIndependent(): Promise<Connection> {
    const connection = await this.open()
    this.#independent.add(connection)
    return connection
  }

  observe(activities: readonly Activity[]): void {
    for (const connection of this.#open) connection.observe(activities)
  }

  /** Statements in progress fail with `cause`. */
  closeAll(cause?: Outage): void {
    for (const connection of this.#open) connection.close(cause)
  }

  stop(): void {
    this.#stopped = true
    clearInterval(this.#timer)
    this.closeAll()
  }

  async #openWith(config: pg.ClientConfig, settings: Settings): Promise<Connection> {
    const connection = new Connection(config, (loss) => {
      this.#open.delete(connection)
      if (!loss) return
      // The other connections may be dead too, which takes seconds to detect. They may also lead to
      // a former primary, which a read would never detect.
      for (const other of this.#open) if (!this.#independent.has(other)) other.retire(loss)
      this.#onLoss(loss)
      // It ends its own connection if it works, and is tried again at the next loss if not.
      if (connection.isPooled && isReadOnly(loss.cause)) this.#leaveServer().catch(() => {})
    })
    this.#open.add(connection)
    try {
      if (this.#stopped) throw new Outage('the store has stopped')
      // The database refuses an older format than its own.
      await connection.open({ ...settings, 'drover.format': FORMAT })
      return connection
    } catch (error) {
      connection.close()
      throw error
    }
  }

  async #leaveServer(): Promise<void> {
    const connection = await this.open()
    await connection.query({ text: LEAVE_READ_ONLY_SERVER }).finally(() => connection.close())
  }
}
