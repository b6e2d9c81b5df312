/** `turn/end` records a snapshot of the state, so the next turn need not fold the earlier ones. */
import type { Snapshot } from '@drover/contracts/compaction'
import type { SessionEvent } from '@drover/contracts/events'
import type { RequestHeader } from '@drover/contracts/llm'
import { INITIAL_STATE, type LoopState } from './state.ts'

/** Reads the events with `after < seq <= until`. With `types`, reads only those types. */
export type ReadRange = (range: {
  after: number
  until: number
  types?: string[]
}) => Promise<SessionEvent[]>

/**
 * The snapshot of a state between turns. Followups leave the inbox in order, so the first one's seq
 * and their count identify any number of them.
 */
export function snapshotOf({
  inbox,
  headerSeq,
  usage,
  context,
  abridged,
  compact,
  untouched,
}: LoopState): Snapshot {
  const others = inbox.filter(({ mode }) => mode !== 'followup').map(({ seq }) => seq)
  const first = inbox.find(({ mode }) => mode === 'followup')
  const followups = first && { from: first.seq, count: inbox.length - others.length }
  return {
    inbox: others,
    followups,
    header: headerSeq,
    usage,
    context,
    abridged,
    compact,
    untouched,
  }
}

/**
 * Restores the state after the `turn/end` at `seq`. Undefined if that event has no snapshot, or the
 * snapshot does not match the log. Fold the log in that case.
 */
export async function stateAtTurnEnd(seq: number, read: ReadRange): Promise<LoopState | undefined> {
  const [end] = await read({ after: seq - 1, until: seq })
  if (end?.type !== 'turn/end' || !end.data.snapshot) return undefined
  const { turn: turns, snapshot } = end.data
  const { usage, context, abridged, compact, untouched, header: headerSeq } = snapshot
  const [header, inbox] = await Promise.all([
    headerAt(headerSeq, read),
    inboxOf(snapshot, seq, read),
  ])
  if (!inbox || (headerSeq > 0 && !header)) return undefined
  return {
    ...INITIAL_STATE,
    head: seq,
    inbox,
    turns,
    header,
    headerSeq,
    usage,
    context,
    abridged,
    compact,
    untouched,
  }
}

/** Reads the request header from the event at `seq`, such as a snapshot's `header`. */
export async function headerAt(seq: number, read: ReadRange): Promise<RequestHeader | undefined> {
  const [event] = seq > 0 ? await read({ after: seq - 1, until: seq }) : []
  return event && headerIn(event)
}

/** The request header that an event sets, if it sets one. */
export function headerIn(event: SessionEvent): RequestHeader | undefined {
  if (event.type === 'compaction/applied') return event.data.checkpoint.header
  return event.type === 'request/header' ? event.data : undefined
}

async function inboxOf(
  { inbox, followups }: Snapshot,
  until: number,
  read: ReadRange,
): Promise<LoopState['inbox'] | undefined> {
  const count = inbox.length + (followups?.count ?? 0)
  if (count === 0) return []
  const from = followups?.from ?? until
  const listed = new Set(inbox)
  const added = await read({
    after: Math.min(from, inbox[0] ?? from) - 1,
    until,
    types: ['inbox/added'],
  })
  const waiting = added.flatMap(({ type, seq, data }) =>
    type === 'inbox/added' && (data.mode === 'followup' ? seq >= from : listed.has(seq))
      ? { ...data, seq }
      : [],
  )
  return waiting.length === count ? waiting : undefined
}
