/** What the trajectory reads from a log: a line for each event, and how events belong together. */
import { textOf } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import { modelOf } from '@drover/session/usage'

/** An event as a line of the list. */
export interface Line {
  event: SessionEvent
  /** The tool, for the events of a call. */
  tool?: string
  isFailure: boolean
}

function isFailure({ type, data }: SessionEvent): boolean {
  if (type === 'tool/result') return data.isError
  if (type === 'compaction/summarised') return data.error !== undefined
  if (type === 'turn/end') return data.reason !== 'completed' && data.reason !== 'cancelled'
  return type === 'assistant/attempt'
}

export function linesOf(events: readonly SessionEvent[]): Line[] {
  const tools = new Map<unknown, string>()
  return events.map((event) => {
    if (event.type === 'tool/call') tools.set(event.data.callId, event.data.name)
    const tool = tools.get((event.data as { callId?: unknown } | null)?.callId)
    return { event, tool, isFailure: isFailure(event) }
  })
}

/** The text that says most about an event. */
export function gistOf(event: SessionEvent): string {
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
    case 'compaction/summarising':
      return modelOf(event.data.route)
    case 'tool/call':
    case 'tool/start':
      return ''
    case 'approval/asked':
      return event.data.arguments
    case 'step/start':
    case 'step/end':
      return `Step ${event.data.step}`
    case 'turn/start':
      return `Turn ${event.data.turn}`
    case 'turn/end':
      return `Turn ${event.data.turn}: ${event.data.error?.message ?? event.data.reason}`
    default:
      return Object.entries(event.data ?? {})
        .filter(([key, value]) => typeof value !== 'object' && key !== 'id' && key !== 'callId')
        .map(([, value]) => value)
        .join(' · ')
  }
}

const searchTexts = new WeakMap<SessionEvent, string>()

/** Every value in the event, without the names of its fields. */
function searchTextOf({ event, tool = '' }: Line): string {
  let text = searchTexts.get(event)
  if (text === undefined) {
    const values = [event.type, tool]
    JSON.stringify(event.data, (_, value) => {
      if (typeof value === 'string' || typeof value === 'number') values.push(`${value}`)
      return value
    })
    text = values.join('\n').toLowerCase()
    searchTexts.set(event, text)
  }
  return text
}

const inArea = (areas: RegExp) => (line: Line) => areas.test(line.event.type)

export const KINDS = {
  failures: { label: 'Failures', has: (line: Line) => line.isFailure },
  messages: { label: 'Messages', has: inArea(/^(user|assistant)\/message$/) },
  model: { label: 'Model requests', has: inArea(/^(assistant|request|compaction)\//) },
  tools: { label: 'Tool calls', has: inArea(/^(tool|approval)\//) },
}

/** The lines of one of the `KINDS` that have all the words, in any order. */
export function filterLines(lines: Line[], kind: string | undefined, q = ''): Line[] {
  const ofKind = Object.entries(KINDS).find(([name]) => name === kind)?.[1].has
  const words = q.toLowerCase().split(/\s+/).filter(Boolean)
  return (ofKind ? lines.filter(ofKind) : lines).filter((line) =>
    words.every((word) => searchTextOf(line).includes(word)),
  )
}

const asksModel = ({ type }: SessionEvent): boolean =>
  type === 'assistant/message' || type === 'assistant/attempt' || type === 'compaction/summarising'

/** The event that stands for the model request which this event is part of, or came from. */
export function requestOf(events: readonly SessionEvent[], event: SessionEvent) {
  if (asksModel(event)) return event
  const before = events.slice(0, event.seq - 1)
  if (/^compaction\/(summarised|applied)$/.test(event.type)) {
    const last = before.findLast((other) => asksModel(other) || other.type === 'compaction/applied')
    return last?.type === 'compaction/summarising' ? last : undefined
  }
  if (/^(tool|approval)\/|^step\/end$/.test(event.type)) {
    const last = before.findLast((other) => asksModel(other) || other.type === 'step/start')
    return last && asksModel(last) ? last : undefined
  }
  if (!/^(step\/start|user\/message|request\/header)$/.test(event.type)) return undefined
  const next = events
    .slice(event.seq)
    .find(({ type }) => type.startsWith('assistant/') || type === 'step/end')
  return next && asksModel(next) ? next : undefined
}

/** The request to compare one with. A summary's has nothing in common with any other. */
export function requestBefore(events: readonly SessionEvent[], { seq, type }: SessionEvent) {
  if (type === 'compaction/summarising') return undefined
  return events
    .slice(0, seq - 1)
    .findLast((other) => asksModel(other) && other.type !== 'compaction/summarising')
}

/** The events of the turn that begins with `start`, as `timeline` takes them. */
export function turnOf(events: readonly SessionEvent[], start: SessionEvent): SessionEvent[] {
  const [before, rest] = [events.slice(0, start.seq - 1), events.slice(start.seq - 1)]
  const end = rest.findIndex(({ type }) => type === 'turn/end')
  const turn = end < 0 ? rest : rest.slice(0, end + 1)
  const taken = new Set(turn.map((event) => event.type === 'user/message' && event.data.id))
  const cause = before.find(
    ({ type, data }) => type === 'inbox/added' && data.mode !== 'inject' && taken.has(data.id),
  )
  const header = before.findLast(({ type }) => type === 'request/header')
  return [...(header ? [header] : []), ...(cause ? [cause] : []), ...turn]
}
