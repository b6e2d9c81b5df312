import type { SessionHandle } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import { createElement, type ReactNode, useEffect, useRef, useState } from 'react'
import { useWaiting, WaitingCard } from '../inbox/inbox.tsx'
import type { Log } from '../session/log.ts'
import { useLoad, useSigned } from '../shell/data.tsx'
import { Disclosure } from '../text/code.tsx'
import { Composer } from './composer.tsx'
import { EntryView, Reply } from './entries.tsx'
import { Renderers } from './renderers.tsx'

/** A long session first shows this many of its latest entries. The reader can ask for more. */
const WINDOW = 150
const TODO_MARKS: Record<string, string> = { pending: '○', in_progress: '◐', completed: '✓' }

function Todos({ todos }: { todos: Log['todos'] }): ReactNode {
  if (todos.length === 0) return null
  const done = todos.filter(({ status }) => status === 'completed').length
  return (
    <Disclosure
      className="aside todos"
      summary={`Plan: ${done} of ${todos.length} done`}
      open={done < todos.length}
    >
      {todos.map(({ content, status }, key) =>
        createElement('p', { key, className: status }, `${TODO_MARKS[status]} ${content}`),
      )}
    </Disclosure>
  )
}

export function Chat({ session, log }: { session: SessionHandle; log: Log }): ReactNode {
  const { drover } = useSigned()
  const { entries } = log.transcript
  const { live, state } = log
  const [first, setFirst] = useState(Math.max(0, entries.length - WINDOW))
  const renderers = useLoad('renderers', (signal) => drover.renderers({ signal }))
  const waiting = useWaiting(
    session.id,
    state.turn?.step?.reply?.calls.some(({ status }) => status === 'parked') ?? false,
  )
  const scroller = useRef<HTMLDivElement>(null)
  const atEnd = useRef(true)
  const lastTop = useRef(0)
  useEffect(() => {
    const element = scroller.current as HTMLDivElement
    const observer = new ResizeObserver(
      () => atEnd.current && element.scrollTo({ top: element.scrollHeight }),
    )
    for (const observed of [element, ...element.children]) observer.observe(observed)
    return () => observer.disconnect()
  }, [])
  const onScroll = (): void => {
    const { scrollHeight, scrollTop, clientHeight } = scroller.current as HTMLDivElement
    // Only scrolling up stops following the end. Growing content also moves the end, and must not.
    atEnd.current =
      scrollHeight - scrollTop - clientHeight < 80 ||
      (atEnd.current && scrollTop >= lastTop.current)
    lastTop.current = scrollTop
  }
  const writing = state.turn && !state.turn.step?.reply

  return (
    <Renderers value={renderers.value ?? []}>
      <section
        className="scroll"
        ref={scroller}
        onScroll={onScroll}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        tabIndex={0}
        aria-label="Conversation"
      >
        <div className="column chat">
          {first > 0 && (
            <button type="button" onClick={() => setFirst(Math.max(0, first - 2 * WINDOW))}>
              Show earlier
            </button>
          )}
          {entries.length === 0 && state.inbox.length === 0 && (
            <p className="empty">Nothing has been said yet.</p>
          )}
          {entries
            .slice(first)
            .map((entry, index) =>
              createElement(EntryView, { key: first + index, session, entry }),
            )}
          {writing && <Reply text={live.text} reasoning={live.reasoning} thinking={!live.text} />}
          {writing && !live.text && !live.reasoning && (
            <p className="working">{state.cancel ? 'Stopping…' : 'Working…'}</p>
          )}
          {waiting.value?.map((item) => (
            <WaitingCard key={item.id} item={item} linked={item.session !== session.id} />
          ))}
          {state.inbox.map(({ id, content, mode }) => (
            <div key={id} className="user queued">
              <span className="muted">{mode === 'followup' ? 'Queued' : 'At the next step'}</span>
              {textOf(content).slice(0, 2000)}
            </div>
          ))}
        </div>
      </section>
      <div className="column">
        <Todos todos={log.todos} />
        <Composer
          onSend={(content, mode) => session.send(content, { mode })}
          onStop={state.turn && (() => session.cancel())}
        />
      </div>
    </Renderers>
  )
}
