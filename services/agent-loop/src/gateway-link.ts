import { setTimeout as sleep } from 'node:timers/promises'
import type { Bus } from '@drover/bus/bus'
import type { OpenCall } from '@drover/bus/calls'
import { hasCode, messageOf } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import type { ModelReply } from '@drover/contracts/llm'
import { type Address, serviceAt } from '@drover/contracts/subjects'
import { CallModel, type ModelCall } from '@drover/contracts/work'
import type { ModelAttempt } from '@drover/plugin'
import type { Roster } from '@drover/runtime/roster'
import { CONVERSATION_TYPES } from '@drover/session/conversation'
import { memoryBytes } from '@drover/session/size'
import { NO_USAGE } from '@drover/session/usage'

/** Above this, events are not buffered for the next call. The gateway reads them from the store. */
const MAX_UNSENT_BYTES = 1024 * 1024
/** The pause between searches for a gateway that has the session's agent. */
const SEARCH_MS = 250

/** A position in a log, with the log's checksum up to it. */
export interface Position {
  seq: number
  checksum: number
}

function failed(code: string, message: string): ModelReply {
  return {
    text: '',
    toolCalls: [],
    usage: NO_USAGE,
    failure: { code, message, retryable: code === 'INTERRUPTED' },
  }
}

/** Sends one session's model calls to the same gateway, each with only the events that are new. */
export class GatewayLink {
  readonly #bus: Bus
  readonly #roster: Roster
  #gateway: Address | undefined
  /** The conversation's events after `#sent`. Unset once they exceed `MAX_UNSENT_BYTES`. */
  #unsent: SessionEvent[] | undefined = []
  #unsentBytes = 0
  #sent: Position
  /** The call in progress. `open` is unset during a search for a gateway that has the agent. */
  #call: { open?: OpenCall<unknown>; aborted: boolean } | undefined

  constructor({ bus, roster }: { bus: Bus; roster: Roster }, sent: Position) {
    this.#bus = bus
    this.#roster = roster
    this.#sent = sent
  }

  get waitsFor(): 'agent' | 'gateway' | 'model' | undefined {
    if (!this.#call) return undefined
    if (!this.#call.open) return 'agent'
    return this.#call.open.isTaken() ? 'model' : 'gateway'
  }

  add(event: SessionEvent): void {
    if (!this.#unsent || event.seq <= this.#sent.seq || !CONVERSATION_TYPES.includes(event.type))
      return
    this.#unsent.push(event)
    this.#unsentBytes += memoryBytes(event.data)
    if (this.#unsentBytes > MAX_UNSENT_BYTES) this.#unsent = undefined
  }

  call(
    at: Position,
    request: Omit<ModelCall, 'at' | 'after' | 'events' | 'checksums'>,
  ): ModelAttempt {
    const params = (after: Position, events: SessionEvent[]): ModelCall => ({
      ...request,
      at: at.seq,
      after: after.seq,
      checksums: { after: after.checksum, at: at.checksum },
      events,
    })
    const reference = (): ModelCall => params(at, [])
    const reply = this.#send(
      this.#unsent ? params(this.#sent, this.#unsent) : reference(),
      reference,
    )
    this.#sent = at
    this.#unsent = []
    this.#unsentBytes = 0
    const call = this.#call
    return { reply, abort: () => void (call === this.#call && this.abort()) }
  }

  abort(): void {
    if (!this.#call) return
    this.#call.aborted = true
    this.#call.open?.abort()
  }

  async #send(params: ModelCall, reference: () => ModelCall): Promise<ModelReply> {
    const bus = this.#bus
    const call: { open?: OpenCall<unknown>; aborted: boolean } = { open: undefined, aborted: false }
    this.#call = call
    try {
      do {
        const direct = bus.replicas('llm-gateway').has(this.#gateway) ? this.#gateway : undefined
        const open = direct
          ? bus.call(direct, CallModel, params)
          : bus.callQueued(bus.queues.model, CallModel, params, reference)
        call.open = open
        this.#gateway = undefined
        try {
          const { gateway, reply } = await open.result
          this.#gateway = gateway
          return reply
        } catch (error) {
          if (!hasCode(error, 'AGENT_NOT_FOUND')) throw error
        }
        // That gateway lacked the agent and made no request, so the attempt number is used again.
        call.open = undefined
        while (!this.#gateway && !call.aborted) {
          await sleep(SEARCH_MS)
          const gateways = (await this.#roster.locate(params.session)).filter(
            (address) => serviceAt(address) === 'llm-gateway',
          )
          this.#gateway = gateways[Math.floor(Math.random() * gateways.length)]
        }
      } while (!call.aborted)
      return failed('INTERRUPTED', 'the request was stopped')
    } catch (error) {
      return failed(hasCode(error, 'UNAVAILABLE') ? 'INTERRUPTED' : 'INTERNAL', messageOf(error))
    } finally {
      if (this.#call === call) this.#call = undefined
    }
  }
}
