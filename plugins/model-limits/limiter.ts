import { addAbortListener } from 'node:events'
import type { LocalCounter } from './local-counter.ts'
import type { RedisCounter } from './redis-counter.ts'
import type { Bucket, Reservation } from './reservation.ts'

const LOCAL_WAIT_MS = 100

/**
 * Makes calls wait until their limits allow them. A tenant's calls under the same limits form a
 * queue, and only its head asks Redis. Heads are served in the order in which they became heads, so
 * tenants alternate.
 */
export class Limiter {
  readonly #shared: RedisCounter | undefined
  readonly #local: LocalCounter
  readonly #onError: (error: unknown) => void
  readonly #queues = new Map<string, Set<Reservation>>()
  readonly #sleepers = new Map<Reservation, () => void>()
  readonly #held = new Set<Reservation>()

  constructor(
    shared: RedisCounter | undefined,
    local: LocalCounter,
    onError: (error: unknown) => void,
  ) {
    this.#shared = shared
    this.#local = local
    this.#onError = onError
  }

  /**
   * Resolves once the reservation is granted. Always call `release` afterwards, even if this was
   * aborted.
   */
  async acquire(reservation: Reservation, signal: AbortSignal): Promise<void> {
    const key = [reservation.tenant, ...reservation.buckets.map(({ name }) => name)].join()
    const queue = this.#queues.get(key) ?? new Set()
    this.#queues.set(key, queue.add(reservation))
    reservation.queuedAt = preciseNow()
    const listener = addAbortListener(signal, () => this.#wake(reservation))
    try {
      for (;;) {
        signal.throwIfAborted()
        const isHead = headOf(queue) === reservation
        const wait = isHead ? await this.#reserve(reservation) : undefined
        if (wait === 0) return
        if (!signal.aborted) await this.#sleep(reservation, wait)
      }
    } finally {
      listener[Symbol.dispose]()
      const wasHead = headOf(queue) === reservation
      queue.delete(reservation)
      const next = headOf(queue)
      if (!next) this.#queues.delete(key)
      else if (wasHead) next.queuedAt = preciseNow()
      this.#wake(next)
      this.#wake(this.#rivalsOf(reservation)[0])
    }
  }

  /** Ends a reservation. `tokens` is the call's real usage. */
  release(reservation: Reservation, tokens: number): void {
    if (this.#held.delete(reservation)) this.#local.release(reservation, tokens)
    this.#shared?.release(reservation, tokens).catch(this.#onError)
    this.#wake(this.#rivalsOf(reservation)[0])
  }

  /** Renews the leases of the calls in flight. A dead gateway's leases expire. */
  renew(): void {
    this.#local.expire(performance.now())
    for (const reservation of this.#held) this.#shared?.renew(reservation).catch(this.#onError)
  }

  /** Returns 0 if the reservation is granted, or else the milliseconds to wait. */
  async #reserve(reservation: Reservation): Promise<number> {
    const answer = await this.#shared?.reserve(reservation).catch(this.#onError)
    const now = performance.now()
    const wait =
      answer ??
      (this.#local.allows(reservation, now) && !this.#isBehind(reservation, now)
        ? 0
        : LOCAL_WAIT_MS)
    if (wait > 0) return wait
    this.#local.reserve(reservation, now)
    this.#held.add(reservation)
    return 0
  }

  /** The heads of the queues that share a limit with the reservation, longest waiting first. */
  #rivalsOf(reservation: Reservation): Reservation[] {
    const heads = [...this.#queues.values()].map((queue) => headOf(queue) as Reservation)
    return heads
      .filter(({ buckets }) => buckets.some((bucket) => isUnder(reservation, bucket)))
      .sort((a, b) => a.queuedAt - b.queuedAt)
  }

  /** Whether an earlier call is blocked only by limits that it shares with this one. */
  #isBehind(reservation: Reservation, now: number): boolean {
    return this.#rivalsOf(reservation).some(
      (rival) =>
        rival.queuedAt < reservation.queuedAt &&
        this.#local.allows(
          { ...rival, buckets: rival.buckets.filter((bucket) => !isUnder(reservation, bucket)) },
          now,
        ),
    )
  }

  #sleep(reservation: Reservation, ms: number | undefined): Promise<void> {
    return new Promise((resolve) => {
      const timer = ms === undefined ? undefined : setTimeout(() => this.#wake(reservation), ms)
      this.#sleepers.set(reservation, () => {
        clearTimeout(timer)
        this.#sleepers.delete(reservation)
        resolve()
      })
    })
  }

  #wake(reservation: Reservation | undefined): void {
    if (reservation) this.#sleepers.get(reservation)?.()
  }
}

const preciseNow = (): number => performance.timeOrigin + performance.now()

function isUnder({ buckets }: Reservation, { name }: Bucket): boolean {
  return buckets.some((bucket) => bucket.name === name)
}

function headOf(queue: Set<Reservation>): Reservation | undefined {
  return queue.values().next().value
}
