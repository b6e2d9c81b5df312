/**
 * Fair dispatch of tool calls. A pool's queue holds one message for each waiting call, so its length is what
 * autoscaling reads. But a queue is first in, first out. So a message that has waited only stands for a free slot:
 * its worker hands it in as a ticket, and the picker says which call gets the slot.
 */
import { FRESH_DISPATCH_MS, type QueuedToolCall } from '@drover/contracts/work'
import { upTo } from '@drover/kernel/cache'
import { Rotation } from '@drover/kernel/rotation'
import { LRUCache } from 'lru-cache'

/** A call that a worker has started is in the ledger as that worker's by this time. */
const UNRECORDED_MS = 4 * FRESH_DISPATCH_MS
const MAX_REMEMBERED = 50_000

export interface Choice {
  call: QueuedToolCall
  /** It has been picked before, and no worker recorded that it had it. */
  repeated: boolean
}

const keyOf = ({ session, callId, queuedAt }: QueuedToolCall): string => `${session.uid} ${callId} ${queuedAt}`

/**
 * Picks the calls of one pool: tenants in rotation, and each tenant's oldest call first. Nothing here is needed
 * for safety. If a call is picked twice, the ledger lets only one worker claim it.
 */
export class CallPicker {
  readonly #rotation = new Rotation()
  /** By tenant, oldest first. */
  #waiting = new Map<string, QueuedToolCall[]>()
  /** When each call was last picked. */
  readonly #pickedAt = new LRUCache<string, number>(upTo(MAX_REMEMBERED))
  /** What each ticket was last exchanged for. */
  readonly #exchanged = new LRUCache<string, QueuedToolCall>(upTo(MAX_REMEMBERED))

  /** Takes a new list of the calls that the ledgers show as waiting. It need only have each tenant's oldest. */
  update(calls: readonly QueuedToolCall[]): void {
    const oldestFirst = calls.toSorted((a, b) => a.queuedAt - b.queuedAt)
    this.#waiting = Map.groupBy(oldestFirst, ({ session }) => session.tenant)
    // Among tenants that are new to the rotation, those with older calls are likely to hold the slots now.
    this.#rotation.update(new Set([...this.#waiting.keys()].reverse()))
  }

  /** What the ticket got the last time that it was handed in. A ticket that a worker hands back keeps its call. */
  recall(ticket: QueuedToolCall): QueuedToolCall | undefined {
    return this.#exchanged.get(keyOf(ticket))
  }

  /** The call whose turn it is. `now` is in epoch milliseconds. */
  pick(ticket: QueuedToolCall, now: number): Choice | undefined {
    const own = this.#isFree(ticket, now) ? ticket : undefined
    if (own) this.#rotation.add(own.session.tenant)
    for (const tenant of this.#rotation) {
      const call = this.#oldestOf(tenant, ticket, now) ?? (tenant === own?.session.tenant ? own : undefined)
      if (!call) continue
      const repeated = this.#pickedAt.has(keyOf(call))
      this.#rotation.served(tenant)
      this.#pickedAt.set(keyOf(call), now)
      this.#exchanged.set(keyOf(ticket), call)
      return { call, repeated }
    }
    return undefined
  }

  #isFree(call: QueuedToolCall, now: number): boolean {
    return now - (this.#pickedAt.get(keyOf(call)) ?? -Infinity) > UNRECORDED_MS
  }

  #oldestOf(tenant: string, ticket: QueuedToolCall, now: number): QueuedToolCall | undefined {
    const calls = this.#waiting.get(tenant) ?? []
    for (let call = calls.shift(); call; call = calls.shift()) {
      // A recent call that was ahead of the ticket on the queue may have gone straight to a worker.
      const mayBeRunning =
        call.queuedAt < ticket.queuedAt && now - call.queuedAt <= UNRECORDED_MS && !this.#exchanged.has(keyOf(call))
      if (!mayBeRunning && this.#isFree(call, now)) return call
    }
    return undefined
  }
}
