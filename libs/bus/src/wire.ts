import { parseJson, stringifyJson } from '@drover/contracts/json'
import type { Frame } from '@drover/contracts/rpc'
import { type Address, subjects } from '@drover/contracts/subjects'
import { headers, type Msg, type MsgHdrs } from '@nats-io/transport-node'
import type { Connection } from './connection.ts'
import { Watch } from './watch.ts'

const CHUNK = 'Drover-Chunk'

/** Frames between instances, of any size: small ones share a message, and large ones are cut into chunks. */
export class Wire {
  readonly #connection: Connection
  /** A message's reply subject is this and its recipient. Only NATS replies, and only if the recipient is absent. */
  readonly #bounces: string
  readonly #onAbsent = new Set<(peer: Address) => void>()
  readonly #watch = new Watch((peer) => this.#transmit(peer, '[]'))
  #waiting = new Map<Address, string>()
  /** A sender's chunks arrive in order, so one message at a time is enough. */
  readonly #partial = new Map<Address, Uint8Array[]>()

  constructor(connection: Connection, receive: (from: Address, frame: Frame) => void) {
    this.#connection = connection
    connection.beforeFlush(() => this.#publish())
    this.#bounces = `${subjects.inbox(connection.address)}.absent.`
    connection.subscribe(`${this.#bounces}*.*.*`, ({ subject }) => {
      for (const listener of this.#onAbsent) listener(subject.slice(this.#bounces.length))
    })
    const prefix = subjects.calls(connection.address, '')
    connection.subscribe(`${prefix}*.*.*`, (message) => {
      const from = message.subject.slice(prefix.length)
      const text = this.#assemble(from, message)
      if (text !== undefined) for (const frame of parseJson<Frame[]>(text)) receive(from, frame)
    })
  }

  /** Throws if the frame is not JSON. */
  send(to: Address, frame: Frame): void {
    const earlier = this.#waiting.get(to)
    this.#waiting.set(to, `${earlier ? `${earlier},` : '['}${stringifyJson(frame)}`)
    this.#connection.flushSoon()
  }

  /** Calls `listener` each time that a message finds nobody at a peer's address. Returns the function that removes it. */
  onAbsent(listener: (peer: Address) => void): () => void {
    this.#onAbsent.add(listener)
    return () => this.#onAbsent.delete(listener)
  }

  /** For the next `ms` milliseconds, `onAbsent` reports this peer promptly even if no frame is sent to it. */
  watch(peer: Address, ms: number): void {
    this.#watch.add(peer, ms)
  }

  #transmit(to: Address, data: string | Uint8Array, headers?: MsgHdrs): void {
    this.#connection.publish(subjects.calls(to, this.#connection.address), data, { reply: this.#bounces + to, headers })
  }

  #publish(): void {
    if (this.#waiting.size === 0) return
    const { maxPayload } = this.#connection
    for (const [to, frames] of this.#waiting) {
      const bytes = Buffer.from(`${frames}]`)
      const count = Math.ceil(bytes.length / maxPayload)
      if (count === 1) this.#transmit(to, bytes)
      for (let index = 0; count > 1 && index < count; index++) {
        const chunk = headers()
        chunk.set(CHUNK, `${index} ${count}`)
        this.#transmit(to, bytes.subarray(index * maxPayload, (index + 1) * maxPayload), chunk)
      }
    }
    // Clearing it would keep the frames alive: see InFlight.
    this.#waiting = new Map()
  }

  #assemble(from: Address, message: Msg): string | undefined {
    if (!message.headers?.has(CHUNK)) return message.string()
    const [index, count] = message.headers.get(CHUNK).split(' ')
    const chunks = index === '0' ? [] : this.#partial.get(from)
    this.#partial.delete(from)
    // With a chunk missing the whole message is lost, which the caller's next ping reveals.
    if (chunks?.length !== Number(index)) return undefined
    if (chunks.push(message.data) === Number(count)) return Buffer.concat(chunks).toString()
    this.#partial.set(from, chunks)
    return undefined
  }
}
