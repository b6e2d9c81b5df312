import { CircleAlert } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect } from 'react'
import { useRows } from '../ui/rows.ts'
import { gistOf, type Line } from './events.ts'

const ROW_PX = 28
const PAGE_ROWS = 20

interface Props {
  lines: readonly Line[]
  /** A seq. Its event may be one that the filter hides. */
  selected: number | undefined
  onSelect(seq: number): void
}

/** The list itself keeps the focus, so the keys still work after a row has scrolled out of it. */
export function EventList({ lines, selected = 0, onSelect }: Props): ReactNode {
  const label = 'Events'
  const keyOf = ({ event }: Line): number => event.seq
  const { virtualizer, rows, scroller } = useRows({ label, items: lines, keyOf, rowHeight: ROW_PX })
  const at = lines.findIndex(({ event }) => event.seq === selected)
  useEffect(() => {
    if (at >= 0) virtualizer.scrollToIndex(at)
  }, [virtualizer, at])

  const onKeyDown = (event: KeyboardEvent): void => {
    const to = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      PageUp: at - PAGE_ROWS,
      PageDown: at + PAGE_ROWS,
      Home: 0,
      End: Infinity,
    }[event.key]
    const line = to !== undefined && lines[Math.max(0, Math.min(lines.length - 1, to))]
    if (!line) return
    event.preventDefault()
    onSelect(line.event.seq)
  }
  return (
    <div
      ref={(element) => {
        scroller.ref.current = element
      }}
      className="scroll trajectory-events"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={
        rows.some(({ index }) => index === at) ? `event-${selected}` : undefined
      }
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ key, index }) => {
          const { event, tool, isFailure } = lines[index] as Line
          return (
            // biome-ignore lint/a11y: the list has the focus and handles the keyboard
            <div
              key={key}
              id={`event-${event.seq}`}
              role="option"
              aria-selected={index === at}
              aria-posinset={index + 1}
              aria-setsize={lines.length}
              data-failure={isFailure || undefined}
              onClick={() => onSelect(event.seq)}
            >
              <span className="muted">{event.seq}</span>
              <code className="truncate">{event.type}</code>
              <span className="truncate">
                {tool && <strong>{tool} </strong>}
                {gistOf(event).slice(0, 200)}
              </span>
              {isFailure && <CircleAlert role="img" aria-label="Failed" />}
            </div>
          )
        })}
      </div>
    </div>
  )
}
