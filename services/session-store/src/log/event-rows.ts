import { textOf } from '@drover/contracts/content'
import { DroverError } from '@drover/contracts/errors'
import type { EventDraft, SessionEvent } from '@drover/contracts/events'
import { LIMITS } from '@drover/contracts/limits'
import type { EventRow } from '@drover/plugin/store'

const TITLE_LENGTH = 80

/** Event keys. Each is unique in its session, so such an event can be stored only once. */
export const keys = {
  result: (callId: string): string => `r:${callId}`,
  finished: (run: string): string => `finished:${run}`,
}

/** An event as it is stored. Throws TOO_LARGE. */
export function rowOf(event: SessionEvent, key: string | undefined): EventRow {
  const data = JSON.stringify(event.data)
  if (data.length > LIMITS.eventBytes)
    throw new DroverError(
      'TOO_LARGE',
      `${event.type} is larger than the ${LIMITS.eventBytes} bytes that an event may have`,
    )
  if (event.type === 'tool/result') key = keys.result(event.data.callId)
  if (event.type === 'run/finished') key = keys.finished(event.data.id)
  return { seq: event.seq, type: event.type, key, data }
}

/** A session's title after these events: the last that it was given, or else its first message. */
export function titleAfter(events: readonly EventDraft[], before = ''): string {
  const renamed = events.findLast((event) => event.type === 'session/renamed')
  return renamed?.data.title ?? (before || startOfFirstMessage(events))
}

function startOfFirstMessage(events: readonly EventDraft[]): string {
  const message = events.find((event) => event.type === 'inbox/added')
  if (!message) return ''
  const start = textOf(message.data.content)
    .trimStart()
    .slice(0, 4 * TITLE_LENGTH)
  return start
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, TITLE_LENGTH)
    .toWellFormed()
}
