import type { SessionEvent } from '@drover/contracts/events'
import type { Usage } from '@drover/contracts/llm'
import { type Span, type SpanKind, timeline } from '@drover/session/timeline'
import { addUsage } from '@drover/session/usage'
import { type ReactNode, useMemo } from 'react'
import { count, dollars, duration } from '../text/format.ts'

const LANES = { input: 'Input', model: 'Model', tools: 'Tools' }

const NAMES: Record<SpanKind, string> = {
  queued: 'Queued',
  input: 'Input',
  model: 'Model',
  summary: 'Summary',
  attempt: 'Failed attempt',
  backoff: 'Waiting to retry',
  takeover: 'Lost with its process',
  worker: 'Waiting for a worker',
  tool: 'Tool',
  failed: 'Failed tool',
  approval: 'Waiting for approval',
  parked: 'Waiting for an answer',
}

/** More bars than this would each be too thin to see, so a long turn is drawn in parts. */
const PART_SPANS = 150
const ROW_PX = 20
const TICKS = [0, 0.25, 0.5, 0.75, 1]

function figuresOf(ms: number, usage: Usage | undefined): string {
  if (!usage) return duration(ms)
  const tokens = `${count(usage.inputTokens + usage.outputTokens)} tokens`
  return `${duration(ms)}, ${usage.cost === undefined ? tokens : dollars(usage.cost)}`
}

/** The time and the cost of each kind of span. Calls that overlap each count in full. */
function Totals({ spans, now }: { spans: readonly Span[]; now: number }): ReactNode {
  const byKind = Map.groupBy(spans, ({ kind }) => kind)
  return (
    <ul className="timeline-totals row wrap small" aria-label="Where the time went">
      {Object.entries(NAMES).map(([kind, name]) => {
        const own = byKind.get(kind as SpanKind)
        if (!own || kind === 'input') return null
        const ms = own.reduce((sum, { start, end = now }) => sum + Math.max(0, end - start), 0)
        const usages = own.flatMap(({ usage }) => usage ?? [])
        return (
          <li key={kind}>
            <i className="timeline-span" data-kind={kind} /> {name}{' '}
            <span className="muted">
              {figuresOf(ms, usages.length > 0 ? usages.reduce(addUsage) : undefined)}
            </span>
          </li>
        )
      })}
    </ul>
  )
}

interface Props {
  /** The events of one turn, as `timeline` takes them. */
  events: readonly SessionEvent[]
  selected: number
  onSelect(seq: number): void
}

export function Timeline({ events, selected, onSelect }: Props): ReactNode {
  const all = useMemo(() => timeline(events), [events])
  const last = events.at(-1)
  const now = last?.type === 'turn/end' ? Date.parse(last.time) : Date.now()
  const parts = Math.ceil(all.length / PART_SPANS)
  const size = Math.ceil(all.length / parts)
  const nearest = all.findIndex(({ seq }) => seq >= selected)
  const part = nearest < 0 ? parts - 1 : Math.floor(nearest / size)
  const spans = all.slice(part * size, (part + 1) * size)
  if (!all[0]) return null

  const start = Math.min(...spans.map((span) => span.start))
  const end = Math.max(start + 1, ...spans.map((span) => span.end ?? now))
  const share = (ms: number): string => `${(100 * ms) / (end - start)}%`
  const origin = all[0].start
  const bar = (span: Span): ReactNode => {
    const { kind, label, seq, usage } = span
    const ms = Math.max(0, (span.end ?? now) - span.start)
    const what = label ? `${NAMES[kind]}: ${label}` : NAMES[kind]
    const name = kind === 'input' ? what : `${what}, ${figuresOf(ms, usage)}`
    // The list reaches the same events by keyboard, without hundreds of tab stops.
    return (
      <button
        key={`${seq} ${kind} ${span.start}`}
        type="button"
        tabIndex={-1}
        title={name}
        aria-label={name}
        aria-pressed={seq === selected}
        className="timeline-span"
        data-kind={kind}
        style={{ left: share(span.start - start), width: share(ms), top: span.row * ROW_PX }}
        onClick={() => onSelect(seq)}
      >
        {ms / (end - start) > 0.08 && <span>{name}</span>}
      </button>
    )
  }
  return (
    <div className="timeline small">
      {Object.entries(LANES).map(([lane, label]) => {
        const own = spans.filter((span) => span.lane === lane)
        const rows = Math.max(0, ...own.map(({ row }) => row)) + 1
        return (
          <div key={lane} className="timeline-lane">
            <span className="muted">{label}</span>
            <div style={{ height: ROW_PX * rows }}>{own.map(bar)}</div>
          </div>
        )
      })}
      <div className="timeline-axis muted">
        {TICKS.map((tick) => (
          <span key={tick}>{duration(start - origin + tick * (end - start))}</span>
        ))}
      </div>
      {parts > 1 && (
        <p className="timeline-note muted">
          Part {part + 1} of {parts}, around the selected event. The totals are for the whole turn.
        </p>
      )}
      <Totals spans={all} now={now} />
    </div>
  )
}
