import type { Actor } from '@drover/contracts/actor'
import type { SessionEvent } from '@drover/contracts/events'
import type { SessionRef } from '@drover/contracts/sessions'
import type { Persistence, SessionRecord } from '@drover/plugin/persistence'

type Input = SessionEvent<'turn/start' | 'user/message' | 'inbox/added'>

const PAGE = 32

/** A session's turn starts and messages, from `until` backwards. */
async function* inputsBefore(
  persistence: Persistence,
  session: SessionRef,
  until: number,
): AsyncGenerator<Input> {
  const types = ['turn/start', 'user/message', 'inbox/added']
  while (until > 0) {
    const page: Input[] = JSON.parse(
      (await persistence.read(session, { until, types, limit: PAGE, newestFirst: true })).json,
    )
    yield* page.toReversed()
    until = (page[0]?.seq ?? 0) - 1
  }
}

/** Whoever opened the turn or had a message taken into it. It reads no further back than the oldest of those messages. */
async function* callersOfTurn(
  persistence: Persistence,
  { info, ledger }: SessionRecord,
  until: number,
): AsyncGenerator<Actor> {
  if (!ledger.turn) return
  const taken = new Set<string>()
  for await (const { seq, type, data } of inputsBefore(persistence, info, until)) {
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
 * Keys are compared too: one key can act as any number of end users.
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
