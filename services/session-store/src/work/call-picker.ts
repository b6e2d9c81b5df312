/**
 * Fair dispatch of tool calls. A pool's queue holds one message for each waiting call, so its length is what
 * autoscaling reads. But a queue is first in, first out. So a message that has waited only stands for a free slot:
 * its worker hands it in as a ticket, and the picker says which call gets the slot.
 */
import { FRESH_DISPATCH_MS, type QueuedToolCall } from '@drover/contracts/work'
import { upTo } from '@drover/kernel/cache'
import { Rotation } from '@drover/kernel/rotation'
import { LRUCache } from 'lru-cache'

/** A call that went straight to a worker is in the ledger as that worker's by this age. */
export const UNRECORDED_MS = 4 * FRESH_DISPATCH_MS
const MAX_REMEMBERED = 50_000

export interface Choice {
  call: QueuedToolCall
  /** It has been picked before, and no worker recorded that it had it. */
  repeated: boolean
  /** Set if its own dispatch may go straight to a worker, or has. By this time the ledger would show that. */
  contestedUntil: number | undefined
}

const keyOf = ({ session, callId, queuedAt }: QueuedToolCall): string =>
  `${session.uid} ${callId} ${queuedAt}`

/**
 * Picks the calls of one pool: tenants in rotation, and each tenant's oldest call first. Nothing here is needed
 * for safety. If a call is picked twice, the ledger lets only one worker claim it.
 */
export class CallPicker {
  readonly #rotation = new Rotation()
  /** By tenant, oldest first. */
  #waiting = new Map<string, Set<QueuedToolCall>>()
  /** When each call was last picked. */
  readonly #pickedAt = new LRUCache<string, number>(upTo(MAX_REMEMBERED))
  /** What each ticket was last exchanged for. */
  readonly #exchanged = new LRUCache<string, Choice>(upTo(MAX_REMEMBERED))

  /** Takes a new list of the calls that the ledgers show as waiting. It need only have each tenant's oldest. */
  update(calls: readonly QueuedToolCall[]): void {
    this.#waiting = new Map()
    for (const call of calls.toSorted((a, b) => a.queuedAt - b.queuedAt)) {
      const { tenant } = call.session
      this.#waiting.set(tenant, (this.#waiting.get(tenant) ?? new Set()).add(call))
    }
    // Among tenants that are new to the rotation, those with older calls are likely to hold the slots now.
    this.#rotation.update(new Set([...this.#waiting.keys()].reverse()))
  }

  /** What the ticket got the last time that it was handed in. A ticket that a worker hands back keeps its call. */
  recall(ticket: QueuedToolCall): Choice | undefined {
    return this.#exchanged.get(keyOf(ticket))
  }

  /** The call whose turn it is. `now` is in epoch milliseconds. */
  pick(ticket: QueuedToolCall, now: number): Choice | undefined {
    const own = this.#isFree(ticket, now) ? ticket : undefined
    if (own) this.#rotation.add(own.session.tenant)
    for (const tenant of this.#rotation) {
      const isOwnTenant = tenant === own?.session.tenant
      // Only another tenant's call is worth the risk that it is taken already, and only if a call makes way for it.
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
