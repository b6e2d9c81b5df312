import { DroverError, messageOf, parseOrThrow } from '@drover/contracts/errors'
import type { Method, Ping } from '@drover/contracts/rpc'
import { type Address, serviceAt, subjects } from '@drover/contracts/subjects'
import { z } from 'zod'
import { SILENCE_MS } from './calls.ts'
import type { Connection } from './connection.ts'
import { answers } from './formats.ts'
import { InFlight } from './in-flight.ts'
import type { Wire } from './wire.ts'

export class Incoming {
  readonly from: Address
  secondsSincePing = 0
  #controller: AbortController | undefined

  constructor(from: Address) {
    this.from = from
  }

  /**
   * Aborts when the caller cancels or disconnects. Created lazily, as most handlers never read it.
   */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController()
    return this.#controller.signal
  }

  abort(): void {
    this.#controller ??= new AbortController()
    this.#controller.abort()
  }
}

export type Handler<Params, Result> = (
  params: Params,
  incoming: Incoming,
) => Result | Promise<Result>

/** The methods that this replica serves, and the calls to them that are in progress. */
export class Handlers {
  readonly #connection: Connection
  readonly #wire: Wire
  readonly #methods = new Map<string, Handler<unknown, unknown>>()
  /** Keyed by the caller's address, and then by the call's id. */
  readonly #running = new Map<Address, InFlight<number, Incoming>>()
  readonly #timer = setInterval(() => this.#abortOrphans(), 1000)

  constructor(connection: Connection, wire: Wire) {
    this.#connection = connection
    this.#wire = wire
    connection.subscribe(subjects.ping(connection.address), (message) => {
      const [from, ids] = message.json<Ping>()
      const unknown = ids.filter((id) => {
        const incoming = this.#running.get(from)?.get(id)
        if (incoming) incoming.secondsSincePing = 0
        return !incoming
      })
      // Send finished results first, or the caller would conclude that those calls were lost.
      connection.flush()
      message.respond(JSON.stringify(unknown))
    })
  }

  add<Params, Result>(
    { name, params, caller }: Method<Params, Result>,
    handle: Handler<Params, Result>,
  ): () => void {
    if (this.#methods.has(name)) throw new Error(`the method "${name}" is served twice`)
    let schema: z.ZodType<Params> | undefined
    this.#methods.set(name, (raw, incoming) => {
      if (caller && serviceAt(incoming.from) !== caller)
        throw new DroverError('FORBIDDEN', `only ${caller} may call "${name}"`)
      if (!answers(this.#connection.address, incoming.from, name))
        throw new DroverError(
          'UNAVAILABLE',
          'Drover is being upgraded, and this process is of another version. Try again',
        )
      schema ??= z.compile(params)
      return handle(parseOrThrow(schema, raw, 'INVALID_REQUEST', name), incoming)
    })
    return () => this.#methods.delete(name)
  }

  async run(from: Address, id: number, name: string, params: unknown): Promise<void> {
    let running = this.#running.get(from)
    if (!running) {
      running = new InFlight()
      this.#running.set(from, running)
    }
    if (running.get(id)) return
    const incoming = new Incoming(from)
    if (id) running.set(id, incoming)
    try {
      const handle = this.#methods.get(name)
      if (!handle)
        throw new DroverError('UNAVAILABLE', `${this.#connection.address} does not serve "${name}"`)
      const result = await handle(params, incoming)
      // The call stays running until a large result is sent, or the caller would think it lost.
      if (id) await this.#wire.send(from, ['ok', id, result], params)
    } catch (error) {
      const code = error instanceof DroverError ? error.code : 'INTERNAL'
      if (code === 'INTERNAL')
        this.#connection.log.error({ err: error, method: name }, 'a call failed')
      if (id) this.#wire.send(from, ['error', id, { code, message: messageOf(error) }])
    } finally {
      if (id) running.delete(id)
    }
  }

  abort(from: Address, id: number): void {
    this.#running.get(from)?.get(id)?.abort()
  }

  close(): void {
    clearInterval(this.#timer)
    for (const running of this.#running.values())
      for (const incoming of running.values()) incoming.abort()
  }

  #abortOrphans(): void {
    for (const [from, running] of this.#running) {
      if (running.size === 0) this.#running.delete(from)
      for (const incoming of running.values())
        if (++incoming.secondsSincePing * 1000 > 2 * SILENCE_MS) incoming.abort()
    }
  }
}
