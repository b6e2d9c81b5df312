import { hash } from 'node:crypto'
import { nestsWithin } from '@drover/contracts/content'
import { DroverError, messageOf, parseOrThrow } from '@drover/contracts/errors'
import { type EventDraft, EventEnvelope, type SessionEvent } from '@drover/contracts/events'
import { BlobLine } from '@drover/contracts/forks'
import { parseJson } from '@drover/contracts/json'
import { LIMITS } from '@drover/contracts/limits'
import { validateEvents } from '@drover/contracts/validate-events'
import { fold } from '@drover/session/state'

interface Archive {
  created: SessionEvent<'session/created'>
  /** The events after `created`. */
  events: SessionEvent[]
  blobs: Map<string, Buffer>
}

/** An event adds a few levels around the JSON that a caller may send. */
const MAX_DEPTH = 4 * LIMITS.jsonDepth

function parseLine(line: string): unknown {
  try {
    return parseJson(line)
  } catch {
    throw new Error('it is not JSON')
  }
}

/** Parses an export. It is untrusted input, so each event is validated as if it were new. */
export function readArchive(text: string): Archive {
  const events: SessionEvent[] = []
  const blobs = new Map<string, Buffer>()

  function add(line: string): void {
    const value = parseLine(line)
    if (!nestsWithin(value, MAX_DEPTH)) throw new Error(`it nests deeper than ${MAX_DEPTH} levels`)
    if (typeof value === 'object' && value !== null && 'blob' in value) {
      const { blob, data } = parseOrThrow(BlobLine, value, 'INVALID_REQUEST', 'a blob')
      const bytes = Buffer.from(data, 'base64')
      if (hash('sha256', bytes) !== blob)
        throw new Error("the blob's name is not the SHA-256 of its data")
      blobs.set(blob, bytes)
      return
    }
    const event = parseOrThrow(EventEnvelope, value, 'INVALID_REQUEST', 'an event')
    if (line.length > LIMITS.eventBytes + 1024)
      throw new Error(`an event may have at most ${LIMITS.eventBytes} bytes`)
    if (event.seq !== events.length + 1)
      throw new Error(`expected seq ${events.length + 1}, and found ${event.seq}`)
    if ((event.type === 'session/created') !== (event.seq === 1))
      throw new Error('session/created comes first, and once')
    if (!(Date.parse(event.time) >= 0)) throw new Error('its time is before 1970')
    events.push({ ...event, ...validateEvents([event as EventDraft])[0] } as SessionEvent)
  }

  for (const [index, line] of text.split('\n').entries()) {
    try {
      if (line.trim()) add(line.trim())
    } catch (error) {
      throw new DroverError('INVALID_REQUEST', `line ${index + 1}: ${messageOf(error)}`)
    }
  }
  const created = events.shift()
  if (created?.type !== 'session/created')
    throw new DroverError('INVALID_REQUEST', 'the export has no events')
  return { created, events, blobs }
}

/** The events that end an exported log's open turn, so that nothing in it runs again. */
export function closingEvents(events: readonly SessionEvent[]): EventDraft[] {
  const { turn } = fold(events)
  if (!turn) return []
  const { number, step, usage } = turn
  const end: EventDraft = { type: 'turn/end', data: { turn: number, reason: 'cancelled', usage } }
  if (!step || step.ended) return [end]
  const code = 'TOOL_OUTCOME_UNKNOWN'
  const content = `${code}: the session was exported before this call finished.`
  const results = (step.reply?.calls ?? []).flatMap(({ callId, name, status }): EventDraft[] => {
    const result: EventDraft = {
      type: 'tool/result',
      data: { callId, isError: true, code, content },
    }
    if (status === 'closed') return []
    return status === 'pending' ? [{ type: 'tool/call', data: { callId, name } }, result] : [result]
  })
  return [...results, { type: 'step/end', data: { step: step.number } }, end]
}
