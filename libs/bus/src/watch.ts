import type { Address } from '@drover/contracts/subjects'

const INTERVAL_MS = 40

/**
 * Detects quickly that a peer has disconnected. NATS reports that only in reply to a message, so a
 * watched peer is sent an empty message at short intervals. The peer does not reply, so no check
 * waits for an earlier one.
 */
export class Watch {
  readonly #check: (peer: Address) => void
  /** How many more checks each peer gets. */
  readonly #remaining = new Map<Address, number>()
  #timer: NodeJS.Timeout | undefined

  constructor(check: (peer: Address) => void) {
    this.#check = check
  }

  /** Watches the peer for at least `ms` milliseconds from now. */
  add(peer: Address, ms: number): void {
    this.#remaining.set(
      peer,
      Math.max(this.#remaining.get(peer) ?? 0, Math.ceil(ms / INTERVAL_MS) + 1),
    )
    this.#timer ??= setInterval(() => this.#tick(), INTERVAL_MS).unref()
  }

  #tick(): void {
    for (const [peer, remaining] of this.#remaining) {
      this.#check(peer)
      if (remaining > 1) this.#remaining.set(peer, remaining - 1)
      else this.#remaining.delete(peer)
    }
    if (this.#remaining.size > 0) return
    clearInterval(this.#timer)
    this.#timer = undefined
  }
}
