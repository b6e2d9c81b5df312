import type { Drover, RequestOptions } from '@drover/client'
import type { SessionQuery, SessionSummary } from '@drover/contracts/sessions'
import { useMemo } from 'react'
import { useApi, usePages } from '../shell/api.ts'

/** The events that can change a session's summary. */
const SUMMARY_EVENTS = [
  'session/',
  'inbox/',
  'turn/',
  'tool/parked',
  'tool/result',
  'tool/answered',
  'approval/',
]

/**
 * Lists by last activity. A search is for whole words, and comes newest first. If it finds nothing,
 * it is taken for a part of a title or an id.
 */
async function pageOf(
  drover: Drover,
  { q, ...query }: Partial<SessionQuery>,
  request: RequestOptions,
) {
  if (!q) return drover.sessions({ ...query, order: 'activity' }, request)
  const found = await drover.sessions({ ...query, q }, request)
  return found.items.length > 0 ? found : drover.sessions({ ...query, search: q }, request)
}

export function useSessions(query: Partial<SessionQuery>, { poll = false } = {}) {
  const pages = usePages(
    ['sessions', query],
    (drover, after, request) => pageOf(drover, { ...query, after }, request),
    { on: SUMMARY_EVENTS, keepPrevious: true, poll: poll && !query.q },
  )
  // A session whose turn ends between the reads of two pages can be in both.
  const data = useMemo(
    () => pages.data && [...new Map(pages.data.map((item) => [item.id, item])).values()],
    [pages.data],
  )
  return { ...pages, data }
}

/** A session's summary. It is also polled, since a delete and a change of wait have no event. */
export function useSession(id: string) {
  return useApi(['session', id], (drover, request) => drover.session(id).get(request), {
    session: id,
    poll: true,
  })
}

export function titleOf({ title }: Pick<SessionSummary, 'title'>): string {
  return title || 'Untitled'
}
