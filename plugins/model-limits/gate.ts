import { addAbortListener } from 'node:events'
import type { LocalCount } from './local.ts'
import type { Bucket, Claim } from './request.ts'
import type { SharedCount } from './shared.ts'

const LOCAL_WAIT_MS = 100

/**
 * Where calls wait for their share. A tenant's calls under the same limits form a line, and only its first asks Redis.
 * Firsts are served in the order in which they became first, so tenants take turns.
 */
export class Gate {
  readonly #shared: SharedCount | undefined
  readonly #local: LocalCount
  readonly #onError: (error: unknown) => void
  readonly #lines = new Map<string, Set<Claim>>()
  readonly #sleepers = new Map<Claim, () => void>()
  readonly #held = new Set<Claim>()

  constructor(
    shared: SharedCount | undefined,
    local: LocalCount,
    onError: (error: unknown) => void,
  ) {
    this.#shared = shared
    this.#local = local
    this.#onError = onError
  }

  /** Resolves when it is the claim's turn. Whether it resolves or is aborted, `leave` must follow. */
  async enter(claim: Claim, signal: AbortSignal): Promise<void> {
    const key = [claim.tenant, ...claim.buckets.map(({ name }) => name)].join()
    const line = this.#lines.get(key) ?? new Set()
    this.#lines.set(key, line.add(claim))
    claim.askedAt = preciseNow()
    const listener = addAbortListener(signal, () => this.#wake(claim))
    try {
      for (;;) {
        signal.throwIfAborted()
        const first = firstOf(line) === claim
        const wait = first ? await this.#take(claim) : undefined
        if (wait === 0) return
        if (!signal.aborted) await this.#sleep(claim, wait)
      }
    } finally {
      listener[Symbol.dispose]()
      const wasFirst = firstOf(line) === claim
      line.delete(claim)
      const next = firstOf(line)
      if (!next) this.#lines.delete(key)
      else if (wasFirst) next.askedAt = preciseNow()
      this.#wake(next)
      this.#wake(this.#rivalsOf(claim)[0])
    }
  }

  /** `tokens` is what the call really used. */
  leave(claim: Claim, tokens: number): void {
    if (this.#held.delete(claim)) this.#local.release(claim, tokens)
    this.#shared?.release(claim, tokens).catch(this.#onError)
    this.#wake(this.#rivalsOf(claim)[0])
  }

  /** Keeps the leases of the calls in flight. Those of a gateway that has died run out. */
  renew(): void {
    this.#local.expire(performance.now())
    for (const claim of this.#held) this.#shared?.renew(claim).catch(this.#onError)
  }

  async #take(claim: Claim): Promise<number> {
    const answer = await this.#shared?.take(claim).catch(this.#onError)
    const now = performance.now()
    const wait =
      answer ?? (this.#local.allows(claim, now) && !this.#isBehind(claim, now) ? 0 : LOCAL_WAIT_MS)
    if (wait > 0) return wait
    this.#local.take(claim, now)
    this.#held.add(claim)
    return 0
  }

  /** The first of each line that shares a limit with the claim, the one that has waited longest first. */
  #rivalsOf(claim: Claim): Claim[] {
    const firsts = [...this.#lines.values()].map((line) => firstOf(line) as Claim)
    return firsts
      .filter(({ buckets }) => buckets.some((bucket) => isUnder(claim, bucket)))
      .sort((a, b) => a.askedAt - b.askedAt)
  }

  /** Whether an earlier call waits for nothing but the limits that this one is under too. */
  #isBehind(claim: Claim, now: number): boolean {
    return this.#rivalsOf(claim).some(
      (rival) =>
        rival.askedAt < claim.askedAt &&
        this.#local.allows(
          { ...rival, buckets: rival.buckets.filter((bucket) => !isUnder(claim, bucket)) },
          now,
        ),
    )
  }

  #sleep(claim: Claim, ms: number | undefined): Promise<void> {
    return new Promise((resolve) => {
      const timer = ms === undefined ? undefined : setTimeout(() => this.#wake(claim), ms)
      this.#sleepers.set(claim, () => {
        clearTimeout(timer)
        this.#sleepers.delete(claim)
        resolve()
      })
    })
  }

  #wake(claim: Claim | undefined): void {
    if (claim) this.#sleepers.get(claim)?.()
  }
}

const preciseNow = (): number => performance.timeOrigin + performance.now()

function isUnder({ buckets }: Claim, { name }: Bucket): boolean {
  return buckets.some((bucket) => bucket.name === name)
}

function firstOf(line: Set<Claim>): Claim | undefined {
  return line.values().next().value
}
