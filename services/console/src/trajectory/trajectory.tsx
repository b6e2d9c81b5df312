import type { SessionHandle } from '@drover/client'
import type { SessionEvent } from '@drover/contracts/events'
import type { ReactNode } from 'react'
import type { Log } from '../session/log.ts'
import { Link, navigate, useLocation } from '../shell/router.tsx'
import { Json } from '../text/code.tsx'
import { EventList } from './event-list.tsx'
import { RequestView } from './request.tsx'
import { Timeline } from './timeline.tsx'

/** The events from the last `start` event at or before a seq up to the matching `end` event. */
function around(
  events: readonly SessionEvent[],
  seq: number,
  start: string,
  end: string,
): SessionEvent[] {
  const from = events.findLastIndex((event) => event.type === start && event.seq <= seq)
  const to = events.findIndex((event, index) => index > from && event.type === end)
  return from < 0 ? [] : events.slice(from, to < 0 ? undefined : to + 1)
}

export function Trajectory({
  session,
  log: { events },
}: {
  session: SessionHandle
  log: Log
}): ReactNode {
  const { pathname, searchParams } = useLocation()
  const replies = events.filter(({ type }) => type === 'assistant/message')
  const selected = events[Number(searchParams.get('seq')) - 1] ?? replies.at(-1) ?? events.at(-1)
  if (!selected) return null
  const showsRequest = searchParams.get('show') === 'request'
  const at = (seq: number, request = showsRequest): string =>
    `${pathname}?seq=${seq}${request ? '&show=request' : ''}`
  const select = (seq: number): void => navigate(at(seq), { replace: true })

  const starts = events.filter((event) => event.type === 'turn/start')
  const turn = around(events, Math.max(selected.seq, starts[0]?.seq ?? 0), 'turn/start', 'turn/end')
  const step = around(events, selected.seq, 'step/start', 'step/end')
  const reply =
    (step.at(-1)?.seq ?? 0) >= selected.seq
      ? step.find(({ type }) => type === 'assistant/message')
      : undefined

  return (
    <div className="trajectory">
      <section aria-label="Timeline" className="overview">
        {starts.length > 1 && (
          <select
            aria-label="Turn"
            value={turn[0]?.seq}
            onChange={(event) => select(Number(event.target.value))}
          >
            {starts.map(({ seq, data }) => (
              <option key={seq} value={seq}>
                Turn {data.turn}
              </option>
            ))}
          </select>
        )}
        <Timeline events={turn} selected={selected.seq} onSelect={select} />
      </section>
      <EventList events={events} selected={selected.seq} onSelect={select} />
      <section aria-label="Inspector" className="inspector">
        <div className="row wrap">
          <h2 className="grow">
            {selected.seq} · {selected.type}
          </h2>
          <nav className="tabs" aria-label="Inspect">
            <Link to={at(selected.seq, false)} current={!showsRequest}>
              Event
            </Link>
            <Link to={at(selected.seq, true)} current={showsRequest}>
              Request
            </Link>
          </nav>
        </div>
        <p className="muted">{selected.time}</p>
        {!showsRequest ? (
          <Json value={selected.data} />
        ) : reply ? (
          <RequestView
            session={session}
            seq={reply.seq}
            previous={replies[replies.indexOf(reply) - 1]?.seq}
          />
        ) : (
          <p className="empty">Choose an event of a step that the model has answered.</p>
        )}
      </section>
    </div>
  )
}
