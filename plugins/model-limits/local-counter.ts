import type { Reservation } from './reservation.ts'

interface Counts {
  running: number
  tokens: number
  /** The calls in the window, oldest first. */
  window: Map<Reservation, { at: number; tokens: number }>
}

/**
 * Counts this gateway's own calls. It always runs, so that the limits still hold here as soon as
 * Redis is lost.
 */
export class LocalCounter {
  readonly #byBucket = new Map<string, Counts>()
  readonly #windowMs: number

  constructor(windowMs: number) {
    this.#windowMs = windowMs
  }

  allows(reservation: Reservation, now: number): boolean {
    this.expire(now)
    return reservation.buckets.every(
      ({ name, requests = Infinity, tokens = Infinity, concurrency = Infinity }) => {
        const counts = this.#byBucket.get(name)
        if (!counts) return true
        // A call that exceeds the whole token limit runs alone. Otherwise it would wait for ever.
        return (
          counts.running < concurrency &&
          counts.window.size < requests &&
          (counts.tokens === 0 || counts.tokens + reservation.tokens <= tokens)
        )
      },
    )
  }

  reserve(reservation: Reservation, now: number): void {
    for (const { name, requests, tokens } of reservation.buckets) {
      const counts = this.#byBucket.get(name) ?? { running: 0, tokens: 0, window: new Map() }
      this.#byBucket.set(name, counts)
      counts.running++
      if (!requests && !tokens) continue
      counts.tokens += reservation.tokens
      counts.window.set(reservation, { at: now, tokens: reservation.tokens })
    }
  }

  release(reservation: Reservation, tokens: number): void {
    for (const { name } of reservation.buckets) {
      const counts = this.#byBucket.get(name) as Counts
      counts.running--
      const entry = counts.window.get(reservation)
      if (!entry) continue
      counts.tokens += tokens - entry.tokens
      entry.tokens = tokens
    }
  }

  expire(now: number): void {
    for (const [name, counts] of this.#byBucket) {
      for (const [reservation, { at, tokens }] of counts.window) {
        if (at > now - this.#windowMs) break
        counts.tokens -= tokens
        counts.window.delete(reservation)
      }
      if (counts.running === 0 && counts.window.size === 0) this.#byBucket.delete(name)
    }
  }
}
