import type { SessionQuery, SessionSummary } from '@drover/contracts/sessions'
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

export function useSessions(query: Partial<SessionQuery>) {
  return usePages(
    ['sessions', query],
    (drover, after, request) => drover.sessions({ ...query, after }, request),
    { on: SUMMARY_EVENTS, keepPrevious: true },
  )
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
