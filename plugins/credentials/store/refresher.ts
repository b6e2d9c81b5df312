import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { hasCode } from '@drover/contracts/errors'
import { sql } from '@drover/plugin/store'
import type { Keyring } from './keyring.ts'
import { type Contents, type Db, encrypt, type Row } from './table.ts'
import { EXCHANGE_MS, exchange, type Network } from './token-endpoint.ts'

/** After this long, the replica that was refreshing a grant is taken to be dead. */
const LEASE_MS = 2 * EXCHANGE_MS
/** After a failure, calls do not ask the issuer again for this long. */
const BACKOFF_MS = 2000
const POLL_MS = 100

const inMs = (ms: number) => sql<Date>`now() + ${ms} * interval '1 millisecond'`

/** Repeats an idempotent statement until PostgreSQL has answered. */
async function persist<Result>(statement: { execute(): Promise<Result> }): Promise<Result> {
  for (; ; await sleep(POLL_MS)) {
    try {
      return await statement.execute()
    } catch (error) {
      if (!hasCode(error, 'UNAVAILABLE')) throw error
    }
  }
}

/**
 * Refreshes each grant on one replica at a time. An issuer that rotates refresh tokens revokes the
 * whole grant if it sees one twice.
 */
export class Refresher {
  readonly #db: Db
  readonly #network: Network
  /** By revision. The calls on this replica share one refresh, or one wait for another replica's. */
  readonly #running = new Map<string, Promise<void>>()

  constructor(db: Db, network: Network) {
    this.#db = db
    this.#network = network
  }

  /**
   * Resolves once the row has a new revision or an error. Cancelling a call does not stop this,
   * since the issuer's reply may hold the only valid refresh token.
   */
  refresh(row: Row, contents: Contents, keyring: Keyring): Promise<void> {
    const { revision } = row
    const running =
      this.#running.get(revision) ??
      this.#refresh(row, contents, keyring).finally(() => this.#running.delete(revision))
    this.#running.set(revision, running)
    return running
  }

  /** Waits for the refreshes in progress, so that a restart loses no grant. */
  async drain(deadline: AbortSignal): Promise<void> {
    if (deadline.aborted) return
    await Promise.race([Promise.allSettled(this.#running.values()), once(deadline, 'abort')])
  }

  async #refresh(row: Row, { grant, digest }: Contents, keyring: Keyring): Promise<void> {
    const lease = randomUUID()
    if (!grant || !(await this.#acquire(row, lease))) return
    const outcome = await exchange(grant, this.#network)
    const update = this.#update(row).set({ refreshing: null })
    await persist(
      'error' in outcome
        ? update
            .set({ ...outcome, refresh_after: inMs(BACKOFF_MS) })
            .where('refreshing', '=', lease)
        : // New tokens are kept even if the lease has run out, since no others can be valid.
          update.set({
            ...encrypt(keyring, row, { ...outcome.renewed, digest }),
            revision: randomUUID(),
            refresh_after: null,
            error: null,
            revoked: false,
          }),
    )
  }

  /** Takes the lease. Returns false if another replica's refresh has ended meanwhile. */
  async #acquire(row: Row, lease: string): Promise<boolean> {
    const take = this.#update(row)
      .set({ refreshing: lease, refresh_after: inMs(LEASE_MS) })
      .where('revoked', '=', false)
      .where(
        sql<boolean>`(refresh_after is null or refresh_after <= now() or refreshing = ${lease})`,
      )
      .returning('id')
    const held = this.#db
      .selectFrom('stored_credentials')
      .select('id')
      .where((eb) => eb.and({ id: row.id, revision: row.revision }))
      .where('refreshing', 'is not', null)
    for (; ; await sleep(POLL_MS)) {
      if ((await persist(take)).length > 0) return true
      if ((await held.execute()).length === 0) return false
    }
  }

  /** Matches nothing once the credential has been refreshed, replaced or deleted. */
  #update({ id, revision }: Row) {
    return this.#db.updateTable('stored_credentials').where((eb) => eb.and({ id, revision }))
  }
}
