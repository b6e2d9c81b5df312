import { type Activity, Connection } from './connection.ts'
import type { Outage } from './failures.ts'
import { DECLARE_FORMAT } from './migrate.ts'

const TICK_MS = 250

/** All of a store's connections to PostgreSQL. It keeps their time, and closes them together. */
export class Connections {
  readonly #url: string
  readonly #onLoss: (cause: Outage) => void
  readonly #open = new Set<Connection>()
  readonly #timer = setInterval(() => {
    for (const connection of this.#open) connection.tick(TICK_MS)
  }, TICK_MS)
  /** Those that the loss of another connection does not end. */
  readonly #independent = new WeakSet<Connection>()
  #stopped = false

  constructor(url: string, onLoss: (cause: Outage) => void) {
    this.#url = url
    this.#onLoss = onLoss
  }

  /** `setup` is run on it first. */
  async open(setup = ''): Promise<Connection> {
    const connection = new Connection(this.#url, (loss) => {
      this.#open.delete(connection)
      if (!loss) return
      // The others may be silent too, which takes seconds to show, or lead to an old primary, which a read never shows.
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

  /** For a migration, which disconnects every other connection, this store's own included. */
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
