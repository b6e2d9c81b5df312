import { type Activity, Connection } from './connection.ts'
import type { Outage } from './failures.ts'
import { DECLARE_FORMAT } from './migrate.ts'

const TICK_MS = 250

/** A store's connections to PostgreSQL. It drives their timeouts and closes them together. */
export class Connections {
  readonly #url: string
  readonly #onLoss: (cause: Outage) => void
  readonly #open = new Set<Connection>()
  readonly #timer = setInterval(() => {
    for (const connection of this.#open) connection.tick(TICK_MS)
  }, TICK_MS)
  /** Connections that stay open when another one is lost. */
  readonly #independent = new WeakSet<Connection>()
  #stopped = false

  constructor(url: string, onLoss: (cause: Outage) => void) {
    this.#url = url
    this.#onLoss = onLoss
  }

  /** Opens a connection, and runs the SQL in `setup` on it. */
  async open(setup = ''): Promise<Connection> {
    const connection = new Connection(this.#url, (loss) => {
      this.#open.delete(connection)
      if (!loss) return
      // The other connections may be dead too, which takes seconds to detect. They may also lead to
      // a former primary, which a read would never detect.
      for (const other of this.#open) if (!this.#independent.has(other)) other.retire(loss)
      this.#onLoss(loss)
    })
    this.#open.add(connection)
    try {
      if (this.#stopped) connection.close()
      else await connection.open()
      await connection.query({ text: `${DECLARE_FORMAT}; ${setup}` })
      return connection
    } catch (error) {
      connection.close()
      throw error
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
}
