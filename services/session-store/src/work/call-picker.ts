/**
 * Fair dispatch of tool calls. A pool's queue holds one message for each waiting call, because
 * autoscaling reads its length. But a queue is first in, first out, which is unfair to other
 * tenants. So a message that has waited is only a ticket: the worker that receives it hands it to
 * the store, and the picker chooses the call that gets the worker's free slot.
 */
import type { Address } from '@drover/contracts/subjects'
import { type CallRef, FRESH_DISPATCH_MS, type QueuedToolCall } from '@drover/contracts/work'
import { upTo } from '@drover/kernel/cache'
import { Rotation } from '@drover/kernel/rotation'
import { LRUCache } from 'lru-cache'

/** By this age, the ledger shows the worker of a call that was taken straight from the queue. */
export const UNRECORDED_MS = 4 * FRESH_DISPATCH_MS
const MAX_REMEMBERED = 50_000
/** A worker passes over another's call for one of its own that is at most this much newer. */
export const AFFINITY_MS = 2000

/** The worker that has a call's workspace. If it has pinned it, no other may run the call. */
export interface Home {
  worker: Address
  pinned: boolean
}

export type PlacedCall = QueuedToolCall & { home?: Home }

export const isPinnedElsewhere = (home: Home | undefined, worker: Address): boolean =>
  home?.pinned === true && home.worker !== worker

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

interface Search {
  now: number
  worker: Address
  mayBeContested: boolean
  /** The search ends if it has found no call that was queued before this time. */
  before: number
}

export const idOf = ({ session, callId }: CallRef): string => `${session.uid} ${callId}`

/** A call that has lost its worker is a new one here, so that it can be picked again at once. */
const keyOf = (call: QueuedToolCall): string => `${idOf(call)} ${call.queuedAt} ${call.losses}`

/**
 * Picks the calls of one pool: tenants in rotation, and each tenant's oldest call first. Placement
 * only changes the order within a tenant. Nothing here is needed for safety. If a call is picked
 * twice, the ledger lets only one worker claim it.
 */
export class CallPicker {
  readonly #rotation = new Rotation()
  /** By tenant, oldest first. */
  #waiting = new Map<string, Set<PlacedCall>>()
  #pinned = new Map<string, QueuedToolCall & { home: Home }>()
  /** The keys of the listed calls that any worker may run. */
  #unplaced = new Set<string>()
  /** When each call was last picked. */
  readonly #pickedAt = new LRUCache<string, number>(upTo(MAX_REMEMBERED))
  /** What each ticket was last exchanged for. */
  readonly #exchanged = new LRUCache<string, Choice>(upTo(MAX_REMEMBERED))

  /** Replaces the list of waiting calls. It only needs to have the oldest calls of each tenant. */
  update(calls: readonly PlacedCall[]): void {
    this.#waiting = new Map()
    this.#pinned = new Map()
    this.#unplaced = new Set(calls.filter(({ home }) => !home).map(keyOf))
    for (const call of calls.toSorted((a, b) => a.queuedAt - b.queuedAt)) {
      const { tenant } = call.session
      this.#waiting.set(tenant, (this.#waiting.get(tenant) ?? new Set()).add(call))
      if (call.home?.pinned) this.#pinned.set(idOf(call), { ...call, home: call.home })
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

  /** Chooses the call that gets the worker's slot. `now` is in epoch milliseconds. */
  pick(ticket: QueuedToolCall, now: number, worker: Address): Choice | undefined {
    const isBarred = isPinnedElsewhere(this.#pinned.get(idOf(ticket))?.home, worker)
    const own = this.#isFree(ticket, now) && !isBarred ? ticket : undefined
    if (own) this.#rotation.add(own.session.tenant)
    for (const tenant of this.#rotation) {
      const isOwnTenant = tenant === own?.session.tenant
      // A recent call may already be running. That risk is only worth taking for another tenant's
      // call, and only if the ticket's own call can run in its place.
      const mayBeContested = own !== undefined && !isOwnTenant
      // A ticket's own call is cheaper to start than another, since its worker has all that it needs.
      const before = isOwnTenant && this.hasUnplaced(own) ? own.queuedAt : Infinity
      const next = this.#nextOf(tenant, { now, worker, mayBeContested, before })
      const call = isOwnTenant && (!next || next.queuedAt >= before) ? own : next
      if (!call) continue
      const isContested = keyOf(call) !== keyOf(ticket) && this.#isContested(call, now)
      const choice = {
        call,
        repeated: this.#pickedAt.has(keyOf(call)),
        contestedUntil: isContested ? call.queuedAt + UNRECORDED_MS : undefined,
      }
      this.taken(call, now)
      this.#exchanged.set(keyOf(ticket), choice)
      return choice
    }
    return undefined
  }

  /**
   * The next pinned call of each worker that has any, with tenants in rotation. A worker that is
   * idle takes their tickets and cannot run them, so the store offers them to their own workers.
   */
  nextPinned(now: number): Map<Address, QueuedToolCall> {
    const next = new Map<Address, QueuedToolCall>()
    const byTenant = Map.groupBy(this.#pinned.values(), ({ session }) => session.tenant)
    for (const tenant of this.#rotation)
      for (const { home, ...call } of byTenant.get(tenant) ?? [])
        if (!next.has(home.worker) && this.#isFree(call, now)) next.set(home.worker, call)
    return next
  }

  /** Whether the list has this call, and any worker may run it. */
  hasUnplaced(call: QueuedToolCall): boolean {
    return this.#unplaced.has(keyOf(call))
  }

  /** A call has got a slot without a ticket. */
  taken(call: QueuedToolCall, now: number): void {
    this.#rotation.served(call.session.tenant)
    this.#pickedAt.set(keyOf(call), now)
  }

  #isFree(call: QueuedToolCall, now: number): boolean {
    return now - (this.#pickedAt.get(keyOf(call)) ?? -Infinity) > 2 * UNRECORDED_MS
  }

  #isContested(call: QueuedToolCall, now: number): boolean {
    return now - call.queuedAt <= UNRECORDED_MS && !this.#exchanged.has(keyOf(call))
  }

  /** The tenant's oldest call or, if that would move a workspace, a slightly newer one. */
  #nextOf(tenant: string, { now, worker, mayBeContested, before }: Search): PlacedCall | undefined {
    const calls = this.#waiting.get(tenant)
    let oldest: PlacedCall | undefined
    for (const call of calls ?? []) {
      if (oldest ? call.queuedAt - oldest.queuedAt > AFFINITY_MS : call.queuedAt >= before) break
      if (!this.#isFree(call, now)) calls?.delete(call)
      else if (!mayBeContested && this.#isContested(call, now)) continue
      else if (!call.home || call.home.worker === worker) return call
      else if (!call.home.pinned) oldest ??= call
    }
    return oldest
  }
}
