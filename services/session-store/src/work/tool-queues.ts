import type { Context } from '@deepseek-ai/cordis'
import type { Address } from '@drover/contracts/subjects'
import {
  type CallRef,
  ExchangeTicket,
  FRESH_DISPATCH_MS,
  GetToolWork,
  type QueuedToolCall,
  type ToolWork,
} from '@drover/contracts/work'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import { isUnheld } from '../log/pending.ts'
import { CallPicker, type Choice, idOf, isPinnedElsewhere, type PlacedCall } from './call-picker.ts'
import type {} from './placement.ts'
import { toolWork } from './tool-work.ts'

export const inject = ['rpc', 'persistence', 'journal', 'placement']

/**
 * Cache lifetime of a pool's list of waiting calls. A call that is newer than the list cannot be
 * picked before its own ticket arrives.
 */
const LIST_MS = 50
const SESSIONS_PER_TENANT = 100

interface Pool {
  picker: CallPicker
  /** When the list was asked for, by `performance.now()`. */
  listedAt: number
  listing?: Promise<void>
}

/**
 * Serves tool calls to workers, in exchange for the messages on their queues. It does nothing while
 * no call waits for a slot.
 */
export function apply(ctx: Context): void {
  const { persistence, journal, placement } = ctx
  const pools = new Map<string, Pool>()

  async function load({ session, callId }: CallRef, worker: Address): Promise<ToolWork | null> {
    const loaded = await journal.load(session.uid)
    const call = loaded?.record.ledger.calls.find(({ id }) => id === callId)
    if (!loaded || !call || !isUnheld(call)) return null
    const { record } = loaded
    const home =
      call.usesWorkspace && (await placement.homeOf(workspaceKeyOf(record.info), call.pool))
    return isPinnedElsewhere(home, worker) ? null : toolWork(loaded, record, call)
  }

  async function waitingIn(pool: string): Promise<PlacedCall[]> {
    const calls = await persistence.waitingCalls(pool, SESSIONS_PER_TENANT)
    const homes = await placement.homesOf(
      calls.flatMap(({ workspace }) => workspace ?? []),
      pool,
    )
    return calls.map(({ workspace, ...call }) =>
      workspace ? { ...call, home: homes.get(workspace) } : call,
    )
  }

  /** The pool's picker, with a list that was asked for at `since` or later. */
  async function pickerOf(name: string, since: number): Promise<CallPicker> {
    const pool = pools.get(name) ?? { picker: new CallPicker(), listedAt: -Infinity }
    pools.set(name, pool)
    async function list(): Promise<void> {
      const askedAt = performance.now()
      pool.picker.update(await waitingIn(name))
      pool.listedAt = askedAt
    }
    while (pool.listedAt < since) {
      pool.listing ??= list().finally(() => (pool.listing = undefined))
      await pool.listing
    }
    return pool.picker
  }

  async function workOf(
    { call, repeated, contestedUntil }: Choice,
    worker: Address,
  ): Promise<ToolWork | null> {
    const work = await load(call, worker)
    return work && { ...work, ...(repeated && { redelivered: true }), contestedUntil }
  }

  async function pickWork(
    picker: CallPicker,
    { ticket, hasWork }: { ticket: QueuedToolCall; hasWork?: boolean },
    worker: Address,
  ): Promise<ToolWork | 'own' | null> {
    for (
      let choice = picker.pick(ticket, Date.now(), worker);
      choice;
      choice = picker.pick(ticket, Date.now(), worker)
    ) {
      const isOwn = idOf(choice.call) === idOf(ticket) && !choice.repeated
      if (isOwn && hasWork && picker.hasUnplaced(ticket)) return 'own'
      const work = await workOf(choice, worker)
      if (work) return work
    }
    return null
  }

  /** Offers workers their pinned calls. Returns whether any such call waits. */
  function offerPinned(picker: CallPicker, pool: string): boolean {
    const next = picker.nextPinned(Date.now())
    for (const [worker, call] of next) {
      if (placement.isOnOffer(call)) continue
      void placement
        .offer(worker, pool, call)
        .then((taken) => taken && picker.taken(call, Date.now()))
    }
    return next.size > 0
  }

  ctx.rpc.serve(GetToolWork, (call, { from }) => load(call, from))

  ctx.rpc.serve(ExchangeTicket, async (exchange, { from }) => {
    const { pool, ticket } = exchange
    const now = performance.now()
    // The list must be newer than the ticket, or it cannot show that the ticket's call is pinned.
    const isFresh = Date.now() - ticket.queuedAt <= FRESH_DISPATCH_MS
    const picker = await pickerOf(pool, isFresh ? now : now - LIST_MS)
    const earlier = picker.recall(ticket)
    // Discard a ticket only after a fresh list has no call for it. Otherwise a waiting call could
    // be left without a ticket.
    return (
      (earlier && (await workOf(earlier, from))) ??
      (await pickWork(picker, exchange, from)) ??
      (await pickWork(await pickerOf(pool, now), exchange, from)) ??
      (offerPinned(picker, pool) ? 'later' : null)
    )
  })
}
