import type { SessionEvent } from '@drover/contracts/events'
import { type Span, timeline } from '@drover/session/timeline'
import type { ReactNode } from 'react'
import { duration } from '../text/format.ts'

const LANES = { input: 'Input', model: 'Model', tools: 'Tools' }
const KINDS: Span['kind'][] = [
  'input',
  'model',
  'tool',
  'waiting',
  'retry',
  'failed',
  'takeover',
  'compaction',
]
const ROW_PX = 18
const TICKS = [0, 0.25, 0.5, 0.75, 1]

interface TimelineProps {
  /** The events of one turn. */
  events: readonly SessionEvent[]
  selected: number
  onSelect(seq: number): void
}

export function Timeline({ events, selected, onSelect }: TimelineProps): ReactNode {
  const spans = timeline(events)
  const last = events.at(-1)
  if (!events[0] || !last) return <p className="empty">No turn has started yet.</p>
  const start = Date.parse(events[0].time)
  const end = Math.max(start + 1, Date.parse(last.time), last.type === 'turn/end' ? 0 : Date.now())
  const share = (ms: number): string => `${(100 * ms) / (end - start)}%`
  return (
    <div className="timeline">
      {Object.entries(LANES).map(([lane, label]) => {
        const own = spans.filter((span) => span.lane === lane)
        return (
          <div key={lane} className="lane">
            <span className="muted">{label}</span>
            <div
              style={{ height: ROW_PX * own.reduce((rows, { row }) => Math.max(rows, row + 1), 1) }}
            >
              {own.map((span) => {
                const ms = Math.max(0, (span.end ?? end) - span.start)
                const name = `${span.label}: ${span.kind}, ${duration(ms)}`
                const style = {
                  left: share(Math.min(span.start, end) - start),
                  width: share(ms),
                  top: span.row * ROW_PX,
                }
                // The list below reaches the same events by keyboard, without thousands of tab stops.
                return (
                  <button
                    key={`${span.seq} ${span.kind} ${span.start}`}
                    type="button"
                    tabIndex={-1}
                    title={name}
                    aria-label={name}
                    aria-pressed={span.seq === selected}
                    className={`span ${span.kind}`}
                    style={style}
                    onClick={() => onSelect(span.seq)}
                  />
                )
              })}
            </div>
          </div>
        )
      })}
      <div className="lane axis muted">
        <span />
        <div>
          {TICKS.map((tick) => (
            <span key={tick}>{duration(tick * (end - start))}</span>
          ))}
        </div>
      </div>
      <p className="row wrap legend muted">
        {KINDS.filter((kind) => spans.some((span) => span.kind === kind)).map((kind) => (
          <span key={kind}>
            <i className={`span ${kind}`} /> {kind}
          </span>
        ))}
      </p>
    </div>
  )
}
