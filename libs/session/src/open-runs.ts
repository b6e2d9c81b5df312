import type { SessionEvent } from '@drover/contracts/events'

/** The types of the events that open or close a run. */
export const RUN_EVENTS = ['inbox/added', 'run/finished', 'session/forked'] as const

/** Updates `open`, the ids of a session's unfinished runs, with the next events of its log. */
export function openRunsIn(events: readonly SessionEvent[], open: Set<string>): void {
  for (const event of events) {
    if (event.type === 'inbox/added' && event.data.run) open.add(event.data.run)
    if (event.type === 'run/finished') open.delete(event.data.id)
    if (event.type === 'session/forked') open.clear()
  }
}
