import { textOf } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'

const ROW_PX = 28
const DRAWN_ROWS = 80

function gistOf(event: SessionEvent): string {
  switch (event.type) {
    case 'inbox/added':
    case 'user/message':
    case 'tool/result':
      return textOf(event.data.content)
    case 'assistant/message':
      return event.data.text || event.data.toolCalls.map(({ name }) => name).join(', ')
    case 'assistant/attempt':
      return event.data.error.message
    case 'request/header':
      return `${event.data.route.provider}/${event.data.route.model}, ${event.data.tools.length} tools`
    default:
      return Object.values(event.data ?? {})
        .filter((value) => typeof value !== 'object')
        .join(' · ')
  }
}

/** Lists every event. Only the visible rows are rendered. */
export function EventList({
  events,
  selected,
  onSelect,
}: {
  events: readonly SessionEvent[]
  selected: number
  onSelect(seq: number): void
}): ReactNode {
  const list = useRef<HTMLDivElement>(null)
  const [first, setFirst] = useState(0)
  useEffect(() => {
    const element = list.current as HTMLDivElement
    const top = (selected - 1) * ROW_PX
    element.scrollTop = Math.min(
      top,
      Math.max(element.scrollTop, top + ROW_PX - element.clientHeight),
    )
  }, [selected])
  const onKeyDown = (event: KeyboardEvent): void => {
    const to = {
      ArrowUp: selected - 1,
      ArrowDown: selected + 1,
      PageUp: selected - 20,
      PageDown: selected + 20,
      Home: 1,
      End: events.length,
    }[event.key]
    if (to === undefined) return
    event.preventDefault()
    onSelect(Math.max(1, Math.min(events.length, to)))
  }
  const drawn = events.slice(first, first + DRAWN_ROWS)
  return (
    <div
      ref={list}
      className="events"
      role="listbox"
      aria-label="Events"
      aria-activedescendant={
        drawn.some(({ seq }) => seq === selected) ? `event-${selected}` : undefined
      }
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) =>
        setFirst(Math.max(0, Math.floor(currentTarget.scrollTop / ROW_PX) - 10))
      }
    >
      <div style={{ height: events.length * ROW_PX, paddingTop: first * ROW_PX }}>
        {drawn.map((event) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the list handles the keyboard
          <div
            key={event.seq}
            id={`event-${event.seq}`}
            role="option"
            tabIndex={-1}
            aria-selected={event.seq === selected}
            onClick={() => onSelect(event.seq)}
          >
            <span className="muted">{event.seq}</span>
            <code>{event.type}</code>
            <span className="gist">{gistOf(event).slice(0, 200)}</span>
          </div>
        ))}
      </div>
    </div>
  )
}
