import type { InboxEntry, InboxItem } from '@drover/client'
import type { UseQueryResult } from '@tanstack/react-query'
import { useState } from 'react'
import { useApi } from '../shell/api.ts'
import { type Row, updateRows } from './queue.ts'

/** The events after which a call may have started or stopped waiting for a person. */
const INBOX_EVENTS = ['approval/', 'tool/parked', 'tool/answered', 'cancel/requested']

export interface Queue {
  query: UseQueryResult<InboxEntry[]>
  rows: readonly Row[]
  /** Removes the rows that no longer wait. Nothing else ever moves a row. */
  clearSettled(): void
}

/** What waits for a person in the tenant, or in one session and its subagents. */
export function useQueue(session?: string): Queue {
  const query = useApi(
    ['inbox', 'list', session],
    (drover, request) => drover.inbox.list({ ...request, session }),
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
