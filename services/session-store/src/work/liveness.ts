import type { Bus } from '@drover/bus/bus'
import { SILENCE_MS } from '@drover/bus/calls'
import { PRESENCE_MS } from '@drover/bus/replicas'
import { type Address, serviceAt } from '@drover/contracts/subjects'

const PROBE_MS = 500

/** A longer gap between rounds means that this store was stalled, or PostgreSQL was unreachable. */
const STALL_MS = 3000

/** A worker that is absent in two rounds in a row has not just been moving to another server. */
const DISCONNECTED_MS = 100

export interface Losses {
  gone: Address[]
  /** Workers whose connections have closed, but which do not count as gone yet. */
  disconnected: Address[]
}

/**
 * Detects processes that are gone. Silence counts against a process only while this store can show
 * that it would have heard an answer.
 */
export class Liveness {
  readonly #bus: Bus
  readonly #workerSilenceMs: number
  #missingSince = new Map<Address, number>()
  #lastRound = 0

  constructor(bus: Bus, workerSilenceMs: number) {
    this.#bus = bus
    this.#workerSilenceMs = workerSilenceMs
  }

  async check(addresses: readonly Address[]): Promise<Losses> {
    const disconnected: Address[] = []
    if (addresses.length === 0) return { gone: [], disconnected }
    const [self, ...answers] = await Promise.all(
      [this.#bus.address, ...addresses].map((address) => this.#bus.probe(address, PROBE_MS)),
    )
    const now = performance.now()
    const known = now - this.#lastRound < STALL_MS ? this.#missingSince : undefined
    this.#lastRound = now
    this.#missingSince = new Map()
    if (self !== 'alive') return { gone: [], disconnected }
    const gone = addresses.filter((address, index) => {
      // A store that cannot commit still answers pings, but leaves the replica set.
      const isUnavailable =
        serviceAt(address) === 'session-store' && !this.#bus.replicas('session-store').has(address)
      if (answers[index] === 'alive' && !isUnavailable) return false
      const since = known?.get(address) ?? now
      this.#missingSince.set(address, since)
      // Wrongly declaring a worker gone loses a real result, so it gets more time. For any other
      // service the mistake only wastes a model call.
      if (serviceAt(address) === 'tool-executor') {
        if (now - since >= this.#workerSilenceMs) return true
        if (answers[index] === 'absent' && now - since >= DISCONNECTED_MS)
          disconnected.push(address)
        return false
      }
      if (answers[index] === 'alive') return now - since >= PRESENCE_MS
      return answers[index] === 'absent' || now - since >= SILENCE_MS
    })
    return { gone, disconnected }
  }
}
