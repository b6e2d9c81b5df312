import type { SessionHandle } from '@drover/client'
import type { SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import { LiveReply } from '@drover/session/live-reply'
import { evolve, INITIAL_STATE } from '@drover/session/state'
import { Transcript } from '@drover/session/transcript'
import { useEffect, useReducer, useState } from 'react'

/** The console's state of a session: its log, folded by the same projections that services use. */
export class Log {
  readonly events: SessionEvent[] = []
  readonly transcript = new Transcript()
  readonly live = new LiveReply()
  state = INITIAL_STATE
  /** The list from the last successful `todo_write`. */
  todos: { content: string; status: string }[] = []
  loaded = false
  error: Error | undefined

  add(items: readonly (SessionEvent | Delta)[]): void {
    for (const item of items) {
      this.live.apply(item)
      this.transcript.apply(item)
      if (!('seq' in item)) continue
      this.events.push(item)
      if (item.type === 'tool/result' && !item.data.isError)
        this.todos = (item.data.facts?.['todo/list'] as Log['todos'] | undefined) ?? this.todos
      this.state = evolve(this.state, item)
    }
  }
}

export function useLog(session: SessionHandle): Log {
  const [log] = useState(() => new Log())
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    let frame = 0
    const follow = async (): Promise<void> => {
      for await (const page of session.pages({ after: log.state.head, signal })) log.add(page)
      log.loaded = true
      redraw()
      for await (const batch of session.follow({ after: log.state.head, signal })) {
        log.add(batch)
        cancelAnimationFrame(frame)
        frame = requestAnimationFrame(redraw)
      }
    }
    follow().catch((error: Error) => {
      if (!signal.aborted) log.error = error
      redraw()
    })
    return () => controller.abort()
  }, [session, log])
  return log
}
