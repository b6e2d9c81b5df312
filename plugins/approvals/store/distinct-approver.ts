import type { Actor } from '@drover/contracts/actor'
import type { SessionEvent } from '@drover/contracts/events'
import { type Persistence, readEvents, type SessionRecord } from '@drover/plugin/store'

/**
 * Yields the caller who started the open turn and those whose messages it took, then does the same
 * for the parent session. It reads back only as far as the oldest of those messages.
 */
async function* callersOfTurn(
  persistence: Persistence,
  { info, ledger }: SessionRecord,
  until: number,
): AsyncGenerator<Actor> {
  if (!ledger.turn) return
  const taken = new Set<string>()
  const inputs = readEvents(persistence, info, {
    until,
    types: ['turn/start', 'user/message', 'inbox/added'],
    newestFirst: true,
    pageSize: 32,
  })
  for await (const { seq, type, data } of inputs) {
    if (type === 'turn/start' && seq === ledger.turn) yield data
    if (type === 'user/message' && seq > ledger.turn && data.id) taken.add(data.id)
    if (type === 'inbox/added' && taken.delete(data.id)) yield data
    if (seq <= ledger.turn && taken.size === 0) break
  }
  const parent = info.parent && (await persistence.load(info.parent.uid))
  if (parent) yield* callersOfTurn(persistence, parent, parent.ledger.head)
}

/**
 * Whether the approver had no part in the call's turn, or in a turn that delegated to it.
 * API keys are compared as well as principals, because one key can act as many end users.
 */
export async function isDistinctApprover(
  persistence: Persistence,
  { principal, keyId }: Actor,
  record: SessionRecord,
  asked: SessionEvent<'approval/asked'>,
): Promise<boolean> {
  if (!principal || principal === asked.data.principal) return false
  for await (const caller of callersOfTurn(persistence, record, asked.seq))
    if (caller.principal === principal || (keyId !== undefined && caller.keyId === keyId))
      return false
  return true
}
