import type { SessionHandle, SessionSummary } from '@drover/client'
import type { SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import { LiveReply } from '@drover/session/live-reply'
import { fold, INITIAL_STATE, type LoopState } from '@drover/session/state'
import { Transcript } from '@drover/session/transcript'
import { useEffect, useReducer, useState } from 'react'
import { drover } from '../shell/client.ts'
import { useVisible } from '../shell/live.ts'
import { Store, useStore } from '../ui/store.ts'
import { Outline } from './outline.ts'

/** What each view of a session is given. */
export interface SessionViewProps {
  session: SessionHandle
  summary: SessionSummary
  log: Log
}

/** Whether more events will come without anyone's answer. */
export function isWorking({ turn, inbox }: LoopState): boolean {
  if (!turn) return inbox.some(({ mode }) => mode !== 'inject')
  const statuses = new Set(turn.step?.reply?.calls.map(({ status }) => status))
  return !statuses.has('parked') || statuses.has('queued') || statuses.has('claimed')
}

/** The console's state of a session: its log, folded by the same projections that services use. */
export class Log {
  readonly events: SessionEvent[] = []
  readonly transcript = new Transcript()
  readonly outline = new Outline()
  readonly live = new LiveReply()
  state = INITIAL_STATE
  /** Grows with every change. The log itself is changed in place, so a memo depends on this. */
  version = 0
  loaded = false
  /** A seq that this tab has written. Setting it fetches the event without waiting for news of it. */
  readonly expected = new Store(0)
  error: Error | undefined

  add(items: readonly (SessionEvent | Delta)[]): void {
    const known = this.events.length
    for (const item of items) {
      this.live.apply(item)
      this.transcript.apply(item)
      if (!('seq' in item)) continue
      this.events.push(item)
      this.outline.apply(item)
    }
    this.state = fold(this.events.slice(known), this.state)
    this.error = undefined
    this.version++
  }
}

/**
 * Loads a session's log and keeps it current. `head` is the last seq that its summary shows. The
 * stream is open only while the tab is visible and there is something to hear, because a browser
 * has six connections for all its tabs.
 */
export function useLog(id: string, head = 0): Log {
  const [log] = useState(() => new Log())
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  const isBehind = Math.max(head, useStore(log.expected)) > log.state.head
  const follows = useVisible() && log.loaded && (isBehind || isWorking(log.state))

  useEffect(() => {
    if (log.loaded && !follows) return
    const session = drover.session(id)
    const controller = new AbortController()
    const options = { after: log.state.head, signal: controller.signal }
    let frame = 0
    async function read(): Promise<void> {
      for await (const batch of follows ? session.follow(options) : session.pages(options)) {
        if (options.signal.aborted) return
        log.add(batch)
        cancelAnimationFrame(frame)
        if (follows) frame = requestAnimationFrame(redraw)
      }
      log.loaded = true
    }
    read()
      .catch((error: Error) => {
        if (!options.signal.aborted) log.error = error
      })
      .finally(redraw)
    return () => controller.abort()
  }, [id, log, follows])
  return log
}
