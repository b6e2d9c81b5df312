import type { Context } from '@deepseek-ai/cordis'
import {
  type CallRef,
  ExchangeTicket,
  GetToolWork,
  type QueuedToolCall,
  type ToolWork,
} from '@drover/contracts/work'
import { isUnheld } from '../log/pending.ts'
import { CallPicker, type Choice } from './call-picker.ts'
import { toolWork } from './tool-work.ts'

export const inject = ['rpc', 'persistence', 'journal']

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
  const { persistence, journal } = ctx
  const pools = new Map<string, Pool>()

  async function load({ session, callId }: CallRef): Promise<ToolWork | null> {
    const loaded = await journal.load(session.uid)
    const call = loaded?.record.ledger.calls.find(({ id }) => id === callId)
    return loaded && call && isUnheld(call) ? toolWork(loaded, loaded.record, call) : null
  }

  /** The pool's picker, with a list that was asked for at `since` or later. */
  async function pickerOf(name: string, since: number): Promise<CallPicker> {
    const pool = pools.get(name) ?? { picker: new CallPicker(), listedAt: -Infinity }
    pools.set(name, pool)
    async function list(): Promise<void> {
      const askedAt = performance.now()
      pool.picker.update(await persistence.waitingCalls(name, SESSIONS_PER_TENANT))
      pool.listedAt = askedAt
    }
    while (pool.listedAt < since) {
      pool.listing ??= list().finally(() => (pool.listing = undefined))
      await pool.listing
    }
    return pool.picker
  }

  async function workOf({ call, repeated, contestedUntil }: Choice): Promise<ToolWork | null> {
    const work = await load(call)
    return work && { ...work, ...(repeated && { redelivered: true }), contestedUntil }
  }

  async function pickWork(picker: CallPicker, ticket: QueuedToolCall): Promise<ToolWork | null> {
    for (
      let choice = picker.pick(ticket, Date.now());
      choice;
      choice = picker.pick(ticket, Date.now())
    ) {
      const work = await workOf(choice)
      if (work) return work
    }
    return null
  }

  ctx.rpc.serve(GetToolWork, load)

  ctx.rpc.serve(ExchangeTicket, async ({ pool, ticket }) => {
    const now = performance.now()
    const picker = await pickerOf(pool, now - LIST_MS)
    const earlier = picker.recall(ticket)
    // Discard a ticket only after a fresh list has no call for it. Otherwise a waiting call could
    // be left without a ticket.
    return (
      (earlier && (await workOf(earlier))) ??
      (await pickWork(picker, ticket)) ??
      pickWork(await pickerOf(pool, now), ticket)
    )
  })
}
