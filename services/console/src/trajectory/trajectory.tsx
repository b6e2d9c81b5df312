import type { SessionHandle } from '@drover/client'
import type { SessionEvent } from '@drover/contracts/events'
import { SearchX } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import type { Log } from '../session/log.ts'
import { useParams, withParams } from '../shell/router.tsx'
import { Json } from '../text/code.tsx'
import { integer, plural } from '../text/format.ts'
import { SearchField, Select } from '../ui/fields.tsx'
import { Tabs } from '../ui/page.tsx'
import { useQuickParam } from '../ui/quick-param.ts'
import { ScrollRegion } from '../ui/scroll-region.tsx'
import { Empty } from '../ui/states.tsx'
import { EventList } from './event-list.tsx'
import { filterLines, KINDS, linesOf, requestBefore, requestOf, turnOf } from './events.ts'
import { RequestView } from './request.tsx'
import { Timeline } from './timeline.tsx'
import './trajectory.css'

const clock = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: 'numeric',
  second: 'numeric',
  fractionalSecondDigits: 3,
})

interface InspectorProps {
  session: SessionHandle
  events: readonly SessionEvent[]
  event: SessionEvent
  showsRequest: boolean
}

function Inspector({ session, events, event, showsRequest }: InspectorProps): ReactNode {
  const { seq } = event
  const request = showsRequest ? requestOf(events, event) : undefined
  const tabs = [
    { to: withParams({ seq, show: undefined }), label: 'Event', current: !showsRequest },
    { to: withParams({ seq, show: 'request' }), label: 'Request', current: showsRequest },
  ]
  return (
    <>
      <div className="toolbar">
        <h2 className="truncate">
          {seq} · {event.type}
        </h2>
        <time className="grow muted small truncate" dateTime={event.time}>
          {clock.format(Date.parse(event.time))}
        </time>
        <Tabs label="Inspect" tabs={tabs} />
      </div>
      <div key={request?.seq ?? seq} className="scroll stack trajectory-detail">
        {!showsRequest ? (
          <Json value={event.data} />
        ) : request ? (
          <RequestView
            session={session}
            event={request}
            previous={requestBefore(events, request)}
          />
        ) : (
          <Empty title="No request">This event is not part of a finished model request.</Empty>
        )}
      </div>
    </>
  )
}

export function Trajectory({ session, log }: { session: SessionHandle; log: Log }): ReactNode {
  const [{ show, q, only }, setParams] = useParams()
  const [seq, setSeq] = useQuickParam('seq')
  const { length } = log.events
  // The log grows in place, so a copy of it is what tells the memos that it has.
  const events = useMemo(() => log.events.slice(0, length), [log, length])
  const all = useMemo(() => linesOf(events), [events])
  const lines = useMemo(() => filterLines(all, only, q), [all, only, q])
  const starts = useMemo(() => events.filter((event) => event.type === 'turn/start'), [events])
  const failures = useMemo(() => all.filter(KINDS.failures.has).length, [all])

  const isFiltered = Boolean(q || only)
  const lastReply = () =>
    events.findLast(({ type }) => type.startsWith('assistant/')) ?? events.at(-1)
  const selected = seq ? events[Number(seq) - 1] : isFiltered ? lines[0]?.event : lastReply()
  const around = selected?.seq ?? length
  const start = starts.findLast((event) => event.seq <= around) ?? starts[0]
  const turn = useMemo(() => start && turnOf(events, start), [events, start])
  const select = (seq: number): void => setSeq(`${seq}`)

  return (
    <div className="trajectory">
      {turn && (
        <ScrollRegion label="Timeline" className="trajectory-overview">
          <Timeline
            events={turn}
            selected={around}
            onSelect={(seq) => setParams({ seq, q: undefined, only: undefined })}
          />
        </ScrollRegion>
      )}
      <div className="trajectory-list">
        <div className="toolbar">
          <SearchField
            className="grow"
            label="Search events"
            value={q ?? ''}
            onChange={(q) => setParams({ q, seq: q ? undefined : selected?.seq })}
          />
          <Select
            label="Show"
            hideLabel
            value={only ?? ''}
            options={[
              ['', 'All events'],
              ...Object.entries(KINDS).map(
                ([name, { label }]) =>
                  [name, name === 'failures' ? `${label} (${failures})` : label] as const,
              ),
            ]}
            onChange={(only) => setParams({ only, seq: only ? undefined : selected?.seq })}
          />
          {starts.length > 1 && (
            <Select
              label="Turn"
              hideLabel
              value={start?.seq}
              options={starts.map(({ seq, data }) => [`${seq}`, `Turn ${data.turn}`] as const)}
              onChange={(seq) => setParams({ seq, q: undefined, only: undefined })}
            />
          )}
        </div>
        {lines.length === 0 ? (
          <Empty icon={SearchX} title="No event matches" />
        ) : (
          <EventList lines={lines} selected={selected?.seq} onSelect={select} />
        )}
        <p className="trajectory-count muted small">
          {isFiltered && `${integer(lines.length)} of `}
          {plural(length, 'event')}
          {failures > 0 && `, ${plural(failures, 'failure')}`}
        </p>
      </div>
      <section aria-label="Inspector" className="trajectory-inspector">
        {selected && (
          <Inspector
            session={session}
            events={events}
            event={selected}
            showsRequest={show === 'request'}
          />
        )}
        {!selected && seq && (
          <Empty icon={SearchX} title={`There is no event ${seq}`}>
            This session has {plural(length, 'event')}.
          </Empty>
        )}
      </section>
    </div>
  )
}
