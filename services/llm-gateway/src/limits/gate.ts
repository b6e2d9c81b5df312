import { addAbortListener } from 'node:events'
import type { Claim } from './claim.ts'
import type { LocalCount } from './local.ts'
import type { SharedCount } from './shared.ts'

const LOCAL_WAIT_MS = 100

/** Where calls wait for their share. Those under the same limits form a line, and only its first asks Redis. */
export class Gate {
  readonly #shared: SharedCount | undefined
  readonly #local: LocalCount
  readonly #onError: (error: unknown) => void
  readonly #lines = new Map<string, Set<Claim>>()
  readonly #sleepers = new Map<Claim, () => void>()
  readonly #held = new Set<Claim>()

  constructor(shared: SharedCount | undefined, local: LocalCount, onError: (error: unknown) => void) {
    this.#shared = shared
    this.#local = local
    this.#onError = onError
  }

  /** Resolves when it is the claim's turn. Whether it resolves or is aborted, `leave` must follow. */
  async enter(claim: Claim, signal: AbortSignal): Promise<void> {
    const key = claim.buckets.map(({ name }) => name).join()
    const line = this.#lines.get(key) ?? new Set()
    this.#lines.set(key, line.add(claim))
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
      line.delete(claim)
      if (line.size === 0) this.#lines.delete(key)
      this.#wake(firstOf(line))
    }
  }

  /** `tokens` is what the call really used. */
  leave(claim: Claim, tokens: number): void {
    if (this.#held.delete(claim)) this.#local.release(claim, tokens)
    this.#shared?.release(claim, tokens).catch(this.#onError)
    let next: Claim | undefined
    for (const line of this.#lines.values()) {
      const first = firstOf(line) as Claim
      const related = first.buckets.some(({ name }) => claim.buckets.some((bucket) => bucket.name === name))
      if (related && first.askedAt < (next?.askedAt ?? Infinity)) next = first
    }
    this.#wake(next)
  }

  /** Keeps the leases of the calls in flight. Those of a gateway that has died run out. */
  renew(): void {
    this.#local.expire(performance.now())
    for (const claim of this.#held) this.#shared?.renew(claim).catch(this.#onError)
  }

  async #take(claim: Claim): Promise<number> {
    const answer = await this.#shared?.take(claim).catch(this.#onError)
    const now = performance.now()
    const wait = answer ?? (this.#local.allows(claim, now) ? 0 : LOCAL_WAIT_MS)
    if (wait > 0) return wait
    this.#local.take(claim, now)
    this.#held.add(claim)
    return 0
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

function firstOf(line: Set<Claim>): Claim | undefined {
  return line.values().next().value
}
