import { FairSemaphore, type Release } from '@drover/kernel/fair-semaphore'
import type pg from 'pg'
import type { Connection } from './connection.ts'

export interface Lease {
  connection: Connection
  release: Release
}

export interface PoolOptions {
  size: number
  open(): Promise<Connection>
  /** Throws to refuse a lease. */
  admit?(): void
}

/**
 * Opens connections on demand, one at a time: most statements end sooner than a connection opens,
 * so a burst of them needs few. When all are in use, waiting users get them in rotation.
 */
export class Pool {
  readonly #options: PoolOptions
  readonly #slots: FairSemaphore
  readonly #opening = new FairSemaphore(1)
  readonly #idle: Connection[] = []

  constructor(options: PoolOptions) {
    this.#options = options
    this.#slots = new FairSemaphore(options.size)
  }

  async lease(user: string): Promise<Lease> {
    const free = this.#slots.tryAcquire(user) ?? (await this.#slots.acquire(user))
    try {
      const connection =
        this.#takeIdle() ??
        (await this.#opening.run(user, async () => this.#takeIdle() ?? this.#options.open()))
      const release = (): void => {
        if (!connection.closed) this.#idle.push(connection)
        free()
      }
      return { connection, release }
    } catch (error) {
      free()
      throw error
    }
  }

  async query<Row extends pg.QueryResultRow>(
    user: string,
    statement: pg.QueryConfig,
    timeoutMs: number,
  ): Promise<pg.QueryResult<Row>> {
    const { connection, release } = await this.lease(user)
    try {
      return await connection.query<Row>(statement, timeoutMs)
    } finally {
      release()
    }
  }

  #takeIdle(): Connection | undefined {
    this.#options.admit?.()
    while (this.#idle.at(-1)?.closed) this.#idle.pop()
    return this.#idle.pop()
  }
}
