import type { Claim } from './request.ts'

interface Tally {
  running: number
  tokens: number
  /** The calls in the window, oldest first. */
  window: Map<Claim, { at: number; tokens: number }>
}

/** This gateway's own calls. It is always kept, so that the limits still hold here from the moment that Redis is lost. */
export class LocalCount {
  readonly #tallies = new Map<string, Tally>()
  readonly #windowMs: number

  constructor(windowMs: number) {
    this.#windowMs = windowMs
  }

  allows(claim: Claim, now: number): boolean {
    this.expire(now)
    return claim.buckets.every(
      ({ name, requests = Infinity, tokens = Infinity, concurrency = Infinity }) => {
        const tally = this.#tallies.get(name)
        if (!tally) return true
        // A call that is larger than the whole allowance goes alone, or it would wait for ever.
        return (
          tally.running < concurrency &&
          tally.window.size < requests &&
          (tally.tokens === 0 || tally.tokens + claim.tokens <= tokens)
        )
      },
    )
  }

  take(claim: Claim, now: number): void {
    for (const { name, requests, tokens } of claim.buckets) {
      const tally = this.#tallies.get(name) ?? { running: 0, tokens: 0, window: new Map() }
      this.#tallies.set(name, tally)
      tally.running++
      if (!requests && !tokens) continue
      tally.tokens += claim.tokens
      tally.window.set(claim, { at: now, tokens: claim.tokens })
    }
  }

  release(claim: Claim, tokens: number): void {
    for (const { name } of claim.buckets) {
      const tally = this.#tallies.get(name) as Tally
      tally.running--
      const entry = tally.window.get(claim)
      if (!entry) continue
      tally.tokens += tokens - entry.tokens
      entry.tokens = tokens
    }
  }

  expire(now: number): void {
    for (const [name, tally] of this.#tallies) {
      for (const [claim, { at, tokens }] of tally.window) {
        if (at > now - this.#windowMs) break
        tally.tokens -= tokens
        tally.window.delete(claim)
      }
      if (tally.running === 0 && tally.window.size === 0) this.#tallies.delete(name)
    }
  }
}
