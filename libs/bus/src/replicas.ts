import { crc32 } from 'node:zlib'
import type { ServiceName } from '@drover/contracts/ids'
import type { Presence } from '@drover/contracts/rpc'
import { type Address, formatAt, subjects } from '@drover/contracts/subjects'
import type { Connection } from './connection.ts'

export const PRESENCE_MS = 1000
const EXPIRY_MS = 3.5 * PRESENCE_MS

/**
 * The replicas of one service that accept work and have this process's format. Callers choose among
 * them directly, because a NATS queue group would keep choosing a frozen replica.
 */
export class ReplicaSet {
  readonly #heard = new Map<Address, { presence: Presence; at: number }>()
  /** Replicas that run but accept no work, such as a store that has lost PostgreSQL. */
  readonly #resting = new Map<Address, { presence: Presence; at: number }>()
  readonly #rollCall: () => void
  #arrival: Promise<void> | undefined
  #arrived: (() => void) | undefined

  constructor(connection: Connection, lane: string, service: ServiceName) {
    connection.subscribe(subjects.presence(lane, service), (message) => {
      const presence = message.json<Presence>()
      if (formatAt(presence.address) !== formatAt(connection.address)) return
      const [into, outOf] = presence.leaving
        ? [this.#resting, this.#heard]
        : [this.#heard, this.#resting]
      outOf.delete(presence.address)
      into.set(presence.address, { presence, at: Date.now() })
      if (!presence.leaving) this.#arrived?.()
    })
    this.#rollCall = () => connection.publish(subjects.rollCall(lane, service), '')
    this.#rollCall()
  }

  get members(): Presence[] {
    return [...this.#heard.values()].map(({ presence }) => presence)
  }

  /** The members, and the replicas that run but accept no work. */
  get all(): Presence[] {
    return [...this.#heard.values(), ...this.#resting.values()].map(({ presence }) => presence)
  }

  /**
   * Every caller picks the same replica for the same key, so that replica's cache is rarely stale.
   */
  pick(key: string): Address | undefined {
    if (this.#heard.size <= 1) return this.#heard.keys().next().value
    let best: Address | undefined
    let bestScore = -1
    const seed = crc32(key)
    for (const address of this.#heard.keys()) {
      // CRC is linear. Without the multiplication, one replica would get far more than its share.
      const score = Math.imul(seed ^ crc32(address), 0x9e3779b1) >>> 0
      if (score > bestScore) [best, bestScore] = [address, score]
    }
    return best
  }

  has(address: Address | undefined): boolean {
    return address !== undefined && this.#heard.has(address)
  }

  drop(address: Address): void {
    this.#heard.delete(address)
    this.#resting.delete(address)
  }

  expire(): void {
    for (const [address, { at }] of [...this.#heard, ...this.#resting])
      if (Date.now() - at > EXPIRY_MS) this.drop(address)
  }

  /** Asks the replicas to announce themselves. Resolves at the first answer, or after 200 ms. */
  discover(): Promise<void> {
    this.#arrival ??= new Promise((resolve) => {
      const timer = setTimeout(() => this.#arrived?.(), 200)
      this.#arrived = () => {
        clearTimeout(timer)
        this.#arrival = this.#arrived = undefined
        resolve()
      }
      this.#rollCall()
    })
    return this.#arrival
  }
}
