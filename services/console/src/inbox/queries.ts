import type { Drover, InboxEntry, InboxItem } from '@drover/client'
import type { UseQueryResult } from '@tanstack/react-query'
import { useState } from 'react'
import { useApi } from '../shell/api.ts'
import { changedSessions, queries } from '../shell/queries.ts'
import { type Row, updateRows } from './queue.ts'

/** The events after which a call may have started or stopped waiting for a person. */
const INBOX_EVENTS = ['approval/', 'tool/parked', 'tool/answered', 'cancel/requested']

/** With more waiting than this, and few sessions changed, only those sessions are read again. */
const SHORT_LIST = 100
const FEW_SESSIONS = 10

const listKey = (session?: string) => ['inbox', 'list', session]

async function list(
  { inbox }: Drover,
  request: { signal: AbortSignal; session?: string },
): Promise<InboxEntry[]> {
  const key = listKey(request.session)
  const known = queries.getQueryData<InboxEntry[]>(key) ?? []
  const changed = changedSessions(key)
  if (request.session || known.length <= SHORT_LIST || !changed || changed.size > FEW_SESSIONS)
    return inbox.list(request)
  const [count, ...lists] = await Promise.all([
    inbox.count(request),
    ...[...changed].map((session) => inbox.list({ ...request, session }).catch(() => [])),
  ])
  const entries = [
    ...known.filter(({ session }) => !changed.has(session)),
    ...lists.flat().filter(({ session }) => changed.has(session)),
  ]
  // A deleted session has no event to announce it, and a read may have failed.
  return entries.length === count.approvals + count.questions ? entries : inbox.list(request)
}

export interface Queue {
  query: UseQueryResult<InboxEntry[]>
  rows: readonly Row[]
  /** Removes the rows that no longer wait. Nothing else ever moves a row. */
  clearSettled(): void
}

/** What waits for a person in the tenant, or in one session and its subagents. */
export function useQueue(session?: string): Queue {
  const query = useApi(
    listKey(session),
    (drover, request) => list(drover, { ...request, session }),
    { on: INBOX_EVENTS },
  )
  const [known, setKnown] = useState<{ from?: InboxEntry[]; rows: Row[] }>({ rows: [] })
  // A list that is cached from an earlier visit would fill the view with settled rows.
  const from = query.isFetchedAfterMount ? query.data : undefined
  if (from && from !== known.from) setKnown({ from, rows: updateRows(known.rows, from) })
  return {
    query: known.from ? query : ({ ...query, data: undefined } as Queue['query']),
    rows: known.rows,
    clearSettled: () => setKnown({ ...known, rows: known.rows.filter((row) => !row.isSettled) }),
  }
}

/** `isFinal` says that it has stopped waiting, so it need not follow events. */
export function useItem(id: string, isFinal = false): UseQueryResult<InboxItem> {
  return useApi(
    ['inbox', isFinal ? 'outcome' : 'item', id],
    (drover, request) => drover.inbox.get(id, request),
    isFinal ? { immutable: true } : { on: INBOX_EVENTS },
  )
}

/** How many approvals and questions wait. Undefined until that is known. */
export function useWaitingCount(): number | undefined {
  const { data } = useApi(['inbox', 'counts'], (drover, request) => drover.inbox.count(request), {
    on: INBOX_EVENTS,
  })
  return data && data.approvals + data.questions
}
