import type { CommandRequest, CommandResult, Rerun } from '@drover/contracts/reruns'
import { type RequestOptions, type Transport, untilFinished } from './transport.ts'

/**
 * The operations on one rerun: a session's turns, played again with no side effect.
 *
 * @example
 * const rerun = await drover.session('ticket-42').rerun({ agent: 'support@2' })
 * for (const { turn, verdict } of (await rerun.finished()).turns) console.log(turn, verdict)
 */
export class RerunHandle {
  readonly id: string
  readonly #transport: Transport
  readonly #path: string

  constructor(transport: Transport, id: string) {
    this.id = id
    this.#transport = transport
    this.#path = `/v1/reruns/${encodeURIComponent(id)}`
  }

  /** Returns its status, and the turns that it has played so far. */
  get(options?: RequestOptions): Promise<Rerun> {
    return this.#transport.json('GET', this.#path, options)
  }

  /** Waits until it has finished. Aborting `signal` stops the wait, but not the rerun. */
  finished(options?: RequestOptions): Promise<Rerun> {
    return untilFinished(() => this.get(options), options?.signal)
  }

  /** Stops the turns that are being played, and starts no others. */
  cancel(options?: RequestOptions): Promise<void> {
    return this.#transport.json('POST', `${this.#path}/cancel`, options)
  }

  /** Runs a command on a copy of the files that a turn left, in the sandbox and with no network. */
  command(turn: number, request: CommandRequest, options?: RequestOptions): Promise<CommandResult> {
    const path = `${this.#path}/turns/${turn}/commands`
    return this.#transport.json('POST', path, { ...options, json: request })
  }
}
