import { DroverError } from '@drover/contracts/errors'
import type { Frame, Ping } from '@drover/contracts/rpc'
import { type Address, subjects } from '@drover/contracts/subjects'
import { RequestError } from '@nats-io/transport-node'
import type { Connection } from './connection.ts'
import { InFlight } from './in-flight.ts'
import type { Wire } from './wire.ts'

const TICK_MS = 100
/** A peer that does not answer a ping within this time is treated as frozen. */
export const SILENCE_MS = 4000

export interface OpenCall<Result> {
  id: number
  result: Promise<Result>
  /**
   * Asks the peer to stop, and to reply with what it has. A call that is still queued fails at
   * once.
   */
  abort(): void
  /** False while the call is still on a queue. */
  isTaken(): boolean
}

interface Pending {
  /** Unknown while the call waits on a queue. */
  peer: Address | undefined
  ticks: number
  resolve(result: unknown): void
  reject(error: Error): void
}

export type PingAnswer = number[] | 'absent' | 'silent'

/**
 * This replica's outgoing calls. A call has no timeout. Instead, its peer is watched and pinged,
 * and the call fails with UNAVAILABLE if the peer is absent, is silent, or does not have the call.
 */
export class Calls {
  readonly #connection: Connection
  readonly #wire: Wire
  readonly #onLost: (peer: Address) => void
  readonly #pending = new InFlight<number, Pending>()
  readonly #pinging = new Set<Address>()
  readonly #timer = setInterval(() => this.#tick(), TICK_MS)
  #lastId = 0

  constructor(connection: Connection, wire: Wire, onLost: (peer: Address) => void) {
    this.#connection = connection
    this.#wire = wire
    this.#onLost = onLost
    wire.onAbsent((peer) => this.#lose(peer, 'absent'))
  }

  /** Tracks a new call. `send` must transmit it with the given id. */
  open<Result>(peer: Address | undefined, send: (id: number) => void): OpenCall<Result> {
    const id = ++this.#lastId
    const result = new Promise<Result>((resolve, reject) => {
      send(id)
      this.#pending.set(id, { peer, ticks: 0, resolve: resolve as Pending['resolve'], reject })
      if (peer) this.#wire.watch(peer, TICK_MS)
    })
    const abort = (): void => {
      const consumer = this.#pending.get(id)?.peer
      const sending = this.#wire.sending(id)
      if (sending) void sending.then(() => this.#pending.get(id) && abort())
      else if (consumer) this.#wire.send(consumer, ['abort', id])
      else this.fail(id, 'the call was withdrawn')
    }
    return { id, result, abort, isTaken: () => !this.isQueued(id) }
  }

  isQueued(id: number): boolean {
    const pending = this.#pending.get(id)
    return pending !== undefined && !pending.peer
  }

  receive(from: Address, frame: Extract<Frame, ['ok' | 'error' | 'taken', ...unknown[]]>): void {
    const pending = this.#pending.get(frame[1])
    if (frame[0] === 'taken') {
      // A queue may deliver twice. The first consumer keeps the call.
      if (pending) pending.peer ??= from
      if (pending?.peer !== from) this.#wire.send(from, ['abort', frame[1]])
    } else if (pending?.peer === from) {
      this.#pending.delete(frame[1])
      if (frame[0] === 'ok') pending.resolve(frame[2] ?? undefined)
      else pending.reject(new DroverError(frame[2].code, frame[2].message))
    }
  }

  fail(id: number, why: string): void {
    this.#pending.get(id)?.reject(new DroverError('UNAVAILABLE', why))
    this.#pending.delete(id)
  }

  async ping(peer: Address, ids: number[], timeout: number): Promise<PingAnswer> {
    if (!this.#connection.connected) return 'silent'
    try {
      const ping: Ping = [this.#connection.address, ids]
      return (
        await this.#connection.nc.request(subjects.ping(peer), JSON.stringify(ping), { timeout })
      ).json<number[]>()
    } catch (error) {
      return error instanceof RequestError && error.isNoResponders() ? 'absent' : 'silent'
    }
  }

  close(): void {
    clearInterval(this.#timer)
    for (const [id] of this.#pending.entries()) this.fail(id, 'this process is stopping')
  }

  #tick(): void {
    const slow = new Map<Address, number[]>()
    for (const [id, pending] of this.#pending.entries()) {
      if (pending.peer) this.#wire.watch(pending.peer, TICK_MS)
      if (pending.ticks++ === 0 || !pending.peer || this.#pinging.has(pending.peer)) continue
      if (!slow.get(pending.peer)?.push(id)) slow.set(pending.peer, [id])
    }
    for (const [peer, ids] of slow) void this.#check(peer, ids)
  }

  async #check(peer: Address, ids: number[]): Promise<void> {
    this.#pinging.add(peer)
    const delivered = ids.filter((id) => !this.#wire.sending(id))
    const answer = await this.ping(peer, delivered, SILENCE_MS)
    this.#pinging.delete(peer)
    if (!Array.isArray(answer)) return this.#lose(peer, answer)
    for (const id of answer) this.fail(id, `a message to or from ${peer} was lost`)
  }

  #lose(peer: Address, answer: 'absent' | 'silent'): void {
    this.#onLost(peer)
    const why = this.#connection.connected ? `${peer} is ${answer}` : 'NATS is unreachable'
    for (const [id, pending] of this.#pending.entries())
      if (pending.peer === peer) this.fail(id, why)
  }
}
