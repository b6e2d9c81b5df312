/**
 * Fair dispatch of tool calls. A pool's queue holds one message for each waiting call, because
 * autoscaling reads its length. But a queue is first in, first out, which is unfair to other
 * tenants. So a message that has waited is only a ticket: the worker that receives it hands it to
 * the store, and the picker chooses the call that gets the worker's free slot.
 */
import { FRESH_DISPATCH_MS, type QueuedToolCall } from '@drover/contracts/work'
import { upTo } from '@drover/kernel/cache'
import { Rotation } from '@drover/kernel/rotation'
import { LRUCache } from 'lru-cache'

/** By this age, the ledger shows the worker of a call that was taken straight from the queue. */
export const UNRECORDED_MS = 4 * FRESH_DISPATCH_MS
const MAX_REMEMBERED = 50_000

export interface Choice {
  call: QueuedToolCall
  /** It has been picked before, and no worker recorded that it had it. */
  repeated: boolean
  /**
   * Set if a worker may take the call straight from the queue, or already has. The ledger would
   * show that by this time.
   */
  contestedUntil: number | undefined
}

const keyOf = ({ session, callId, queuedAt }: QueuedToolCall): string =>
  `${session.uid} ${callId} ${queuedAt}`

/**
 * Picks the calls of one pool: tenants in rotation, and each tenant's oldest call first. Nothing
 * here is needed for safety. If a call is picked twice, the ledger lets only one worker claim it.
 */
export class CallPicker {
  readonly #rotation = new Rotation()
  /** By tenant, oldest first. */
  #waiting = new Map<string, Set<QueuedToolCall>>()
  /** When each call was last picked. */
  readonly #pickedAt = new LRUCache<string, number>(upTo(MAX_REMEMBERED))
  /** What each ticket was last exchanged for. */
  readonly #exchanged = new LRUCache<string, Choice>(upTo(MAX_REMEMBERED))

  /** Replaces the list of waiting calls. It only needs to have the oldest calls of each tenant. */
  update(calls: readonly QueuedToolCall[]): void {
    this.#waiting = new Map()
    for (const call of calls.toSorted((a, b) => a.queuedAt - b.queuedAt)) {
      const { tenant } = call.session
      this.#waiting.set(tenant, (this.#waiting.get(tenant) ?? new Set()).add(call))
    }
    // Among tenants that are new to the rotation, those with older calls are likely to hold the
    // slots now.
    this.#rotation.update(new Set([...this.#waiting.keys()].reverse()))
  }

  /**
   * What the ticket got the last time that it was handed in. A ticket that a worker hands back
   * keeps its call.
   */
  recall(ticket: QueuedToolCall): Choice | undefined {
    return this.#exchanged.get(keyOf(ticket))
  }

  /** Chooses the call that gets the slot. `now` is in epoch milliseconds. */
  pick(ticket: QueuedToolCall, now: number): Choice | undefined {
    const own = this.#isFree(ticket, now) ? ticket : undefined
    if (own) this.#rotation.add(own.session.tenant)
    for (const tenant of this.#rotation) {
      const isOwnTenant = tenant === own?.session.tenant
      // A recent call may already be running. That risk is only worth taking for another tenant's
      // call, and only if the ticket's own call can run in its place.
      const call =
        this.#oldestOf(tenant, now, own !== undefined && !isOwnTenant) ??
        (isOwnTenant ? own : undefined)
      if (!call) continue
      const isContested = keyOf(call) !== keyOf(ticket) && this.#isContested(call, now)
      const choice = {
        call,
        repeated: this.#pickedAt.has(keyOf(call)),
        contestedUntil: isContested ? call.queuedAt + UNRECORDED_MS : undefined,
      }
      this.#rotation.served(tenant)
      this.#pickedAt.set(keyOf(call), now)
      this.#exchanged.set(keyOf(ticket), choice)
      return choice
    }
    return undefined
  }

  #isFree(call: QueuedToolCall, now: number): boolean {
    return now - (this.#pickedAt.get(keyOf(call)) ?? -Infinity) > 2 * UNRECORDED_MS
  }

  #isContested(call: QueuedToolCall, now: number): boolean {
    return now - call.queuedAt <= UNRECORDED_MS && !this.#exchanged.has(keyOf(call))
  }

  #oldestOf(tenant: string, now: number, mayBeContested: boolean): QueuedToolCall | undefined {
    const calls = this.#waiting.get(tenant)
    for (const call of calls ?? []) {
      if (!this.#isFree(call, now)) calls?.delete(call)
      else if (mayBeContested || !this.#isContested(call, now)) return call
    }
    return undefined
  }
}
