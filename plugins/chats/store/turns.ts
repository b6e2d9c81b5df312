import { callKey } from '@drover/contracts/approvals'
import type { OpenWait, PastTurn } from '@drover/contracts/chats'
import type { SessionInfo } from '@drover/plugin'
import { type Persistence, readEvents, type SessionRecord } from '@drover/plugin/store'

const TYPES = ['turn/end', 'run/finished', 'assistant/message', 'step/start', 'turn/start'] as const

/** Yields the turns that have ended, newest first, except those cancelled before their first step. */
export async function* pastTurns(
  persistence: Persistence,
  session: SessionInfo,
  until: number,
): AsyncGenerator<PastTurn, undefined> {
  let turn: Omit<PastTurn, 'start'> | undefined
  let hasStep = false
  const events = readEvents(persistence, session, {
    types: TYPES,
    until,
    newestFirst: true,
    pageSize: 32,
  })
  for await (const { seq, type, data } of events) {
    if (type === 'turn/end') {
      turn = { end: seq, reason: data.reason, replies: [], madeCalls: false }
      hasStep = false
    }
    if (!turn) continue
    if (type === 'run/finished') turn.run ??= data.id
    if (type === 'step/start') hasStep = true
    if (type === 'assistant/message') {
      turn.replies.unshift(data.text)
      turn.madeCalls ||= data.toolCalls.length > 0
    }
    if (type !== 'turn/start') continue
    if (hasStep || turn.reason !== 'cancelled') yield { ...turn, start: seq }
    turn = undefined
  }
}

/** The id of the newest run that was accepted up to the seq `until`, and whether it had finished. */
export async function newestRun(
  persistence: Persistence,
  session: SessionInfo,
  until: number,
): Promise<{ run: string; isOpen: boolean } | undefined> {
  const types = ['inbox/added', 'run/finished', 'session/forked'] as const
  const finished = new Set<string>()
  const events = readEvents(persistence, session, { types, until, newestFirst: true, pageSize: 2 })
  for await (const { type, data } of events) {
    if (type === 'session/forked') return undefined
    if (type === 'run/finished') finished.add(data.id)
    else if (data.run) return { run: data.run, isOpen: !finished.has(data.run) }
  }
  return undefined
}

export function waitsOf({ info, ledger }: SessionRecord): OpenWait[] {
  return ledger.calls.flatMap(({ id, awaits, cancelled }) =>
    awaits && !cancelled ? { id: callKey(info, id), kind: awaits } : [],
  )
}
