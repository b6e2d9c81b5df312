import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError } from '@drover/contracts/errors'
import { MB } from '@drover/contracts/limits'
import { type Address, subjects } from '@drover/contracts/subjects'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'
import { headers, type Msg } from '@nats-io/transport-node'
import { SILENCE_MS } from './calls.ts'
import type { Connection } from './connection.ts'

/** The header of a chunk. Its value is `<index> <count> <transfer id>`. */
export const CHUNK = 'Drover-Chunk'
const CHUNK_BYTES = MB / 2
/** The answer to a first chunk that the receiver has no room for. */
const BUSY = 'busy'
const RETRY_MS = 50

/** The bytes in flight to one peer. A message above the tenant's limit is sent on its own. */
const SENDING = { bytes: 32 * MB, perTenant: 8 * MB }
/** The bytes that one tenant may have queued for sending. */
const QUEUED_BYTES = 192 * MB
/** The bytes of incomplete messages that a receiver holds, from all senders. */
const PARTIAL_BYTES = 160 * MB

/** The transfers to one peer. If one fails the peer is gone or frozen, so the rest are dropped. */
interface Route {
  bytesInFlight: FairSemaphore
  open: number
  failed: boolean
}

/**
 * Sends large messages in chunks, each after the previous one is acknowledged. So NATS buffers at
 * most one chunk of each message, and small messages can pass between the chunks.
 */
export class Sender {
  readonly #connection: Connection
  readonly #routes = new Map<Address, Route>()
  readonly #queued = new FairSemaphore(2 * QUEUED_BYTES, { perTenant: QUEUED_BYTES })
  #lastId = 0

  constructor(connection: Connection) {
    this.#connection = connection
  }

  /** Resolves once the message has arrived or is lost. Throws UNAVAILABLE if the queue is full. */
  send(to: Address, tenant: string, data: string | Buffer): Promise<void> {
    const dequeue = this.#queued.tryAcquire(tenant, data.length)
    if (!dequeue)
      throw new DroverError(
        'UNAVAILABLE',
        'too many large messages of this tenant are waiting to be sent',
      )
    const route = this.#routes.get(to) ?? {
      bytesInFlight: new FairSemaphore(SENDING.bytes, SENDING),
      open: 0,
      failed: false,
    }
    this.#routes.set(to, route)
    route.open++
    const transmit = () => (route.failed ? undefined : this.#transmit(to, data))
    return route.bytesInFlight
      .run(tenant, transmit, { weight: data.length })
      .catch(() => {
        route.failed = true
      })
      .finally(() => {
        dequeue()
        if ((--route.open === 0 || route.failed) && this.#routes.get(to) === route)
          this.#routes.delete(to)
      })
  }

  async #transmit(to: Address, data: string | Buffer): Promise<void> {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data
    const { nc, address, maxPayload } = this.#connection
    const size = Math.min(CHUNK_BYTES, maxPayload)
    const [id, count] = [++this.#lastId, Math.ceil(bytes.length / size)]
    for (let index = 0; index < count; ) {
      if (!this.#connection.connected) throw new Error('NATS is unreachable')
      const options = { headers: headers(), timeout: SILENCE_MS }
      options.headers.set(CHUNK, `${index} ${count} ${id}`)
      const answer = await nc.request(
        subjects.calls(to, address),
        bytes.subarray(index * size, (index + 1) * size),
        options,
      )
      if (answer.string() === BUSY) await sleep(RETRY_MS)
      else index++
    }
  }
}

interface Partial {
  chunks: Uint8Array[]
  /** Reserved for the whole message. */
  bytes: number
  expiry: NodeJS.Timeout
}

/**
 * Reassembles chunks. A message with a missing chunk is dropped, and the caller's next ping finds
 * out.
 */
export class Receiver {
  readonly #partials = new Map<string, Partial>()
  #bytes = 0

  /** Returns the whole message if this is its last chunk. */
  receive(from: Address, message: Msg): Buffer | undefined {
    const [index, count = 0, id] = message.headers?.get(CHUNK).split(' ').map(Number) ?? []
    const key = `${from} ${id}`
    if (index === 0 && !this.#open(key, count * message.data.length))
      return void message.respond(BUSY)
    message.respond()
    const partial = this.#partials.get(key)
    if (!partial || partial.chunks.length !== index) return void this.#drop(key)
    if (partial.chunks.push(message.data) < count) return void partial.expiry.refresh()
    this.#drop(key)
    return Buffer.concat(partial.chunks)
  }

  #open(key: string, bytes: number): boolean {
    this.#drop(key)
    if (this.#bytes > 0 && this.#bytes + bytes > PARTIAL_BYTES) return false
    this.#bytes += bytes
    this.#partials.set(key, {
      chunks: [],
      bytes,
      expiry: setTimeout(() => this.#drop(key), 2 * SILENCE_MS).unref(),
    })
    return true
  }

  #drop(key: string): void {
    const partial = this.#partials.get(key)
    if (!partial) return
    clearTimeout(partial.expiry)
    this.#bytes -= partial.bytes
    this.#partials.delete(key)
  }
}
