/** When and where to cut, as pure functions. Sizes are in estimated tokens unless they say otherwise. */
import type { Compaction } from '@drover/contracts/compaction'
import { textOf } from '@drover/contracts/content'
import type { RequestHeader } from '@drover/contracts/llm'
import { abridge, MIN_BYTES } from '@drover/session/abridge'
import {
  type Conversation,
  compacted,
  digestMessage,
  type Entry,
} from '@drover/session/conversation'
import {
  BYTES_PER_TOKEN,
  fairShare,
  headerTokens,
  messageBytes,
  messageTokens,
  tokensIn,
} from '@drover/session/size'
import type { LoopState } from '@drover/session/state'

/** Shares of the room: what a compaction aims for, the recent steps that it leaves alone, the summary and the task. */
const TARGET = 0.6
const RECENT = 0.3
const SUMMARY = 0.15
const TASK = 0.1
const MAX_SUMMARY_TOKENS = 4000
/** However little room there seems to be, a few sentences are never cut. */
const MIN_ROOM = 400
const TRIMMED_BYTES = 400
/** Trimmed results are still read whole when a session is loaded. Past this many times the room, they are summarised. */
const MAX_LOAD = 8

export interface Space {
  /** Messages larger than this are due for compaction. */
  room: number
  /** Messages larger than this would not leave the model room to reply. */
  ceiling: number
}

/** In constant time. A provider's count only ever raises the estimate, since some silently drop what does not fit. */
export function spaceOf({ context }: LoopState, header: RequestHeader, threshold: number): Space {
  const fixed = headerTokens(header)
  const scale = Math.max(1, context.reported / (fixed + context.estimated))
  const window = header.route.contextWindow
  const upTo = (share: number): number =>
    Math.min(window * share, window - (header.params.maxTokens ?? 0)) / scale - fixed
  // A prompt and tools that nearly fill the window must not bring on a compaction at every step.
  const room = Math.max(upTo(threshold), (window * 0.1) / scale)
  return { room, ceiling: Math.max(upTo((1 + threshold) / 2), room, MIN_ROOM) }
}

export interface Plan {
  compaction: Compaction
  /** Set if the history before `keepFrom` needs a summary, of at most this many bytes. */
  summaryBytes?: number
}

function sizeOf(entries: readonly Entry[]): number {
  return entries.reduce((sum, { message }) => sum + messageTokens(message), 0)
}

/** Where the recent steps start. They always include whatever the model has yet to answer. */
function recentFrom(entries: readonly Entry[], budget: number, end: number): number {
  const reply = entries.findLastIndex(({ message }) => message.role === 'assistant')
  let from = entries[reply + 1]?.seq ?? end
  let size = 0
  for (let index = entries.length - 1; index >= 0 && size <= budget; index--) {
    const { seq, message } = entries[index] as Entry
    size += messageTokens(message)
    if (size <= budget && entries[index - 1]?.seq !== seq) from = Math.min(from, seq)
  }
  return from
}

/** The user's own words are worth more than any summary of them. */
function taskOf(
  { entries, digest }: Conversation,
  { turn }: LoopState,
  keepFrom: number,
  bytes: number,
): Compaction['task'] {
  if (!turn) return undefined
  const asked = entries.flatMap(({ seq, asked, message }) =>
    asked && seq > turn.seq && seq < keepFrom && message.role === 'user'
      ? [textOf(message.content)]
      : [],
  )
  const text = [...(digest?.task?.turn === turn.number ? [digest.task.text] : []), ...asked].join(
    '\n\n',
  )
  return text ? { turn: turn.number, text: abridge(text, bytes) } : undefined
}

/** The cap on each message that brings these within the budget, if a cap can. */
function clipFor(entries: readonly Entry[], budget: number): number | undefined {
  const sizes = entries.map(({ message }) => messageBytes(message))
  const clip = Math.max(
    MIN_BYTES,
    fairShare(sizes, (budget - entries.length * tokensIn(4)) * BYTES_PER_TOKEN) ?? MIN_BYTES,
  )
  return sizeOf(compacted(entries, { keepFrom: 0, clip })) <= budget ? clip : undefined
}

/** Trims old results if that is enough, and otherwise summarises, and cuts what is too large to keep. Undefined if nothing would be gained. */
export function plan(
  conversation: Conversation,
  state: LoopState,
  space: Space,
  trigger: Compaction['trigger'],
): Plan | undefined {
  const { entries, digest } = conversation
  const end = state.head + 1
  const standing = digest ? messageTokens(digestMessage(digest)) : 0
  const size = standing + sizeOf(entries)
  // A provider that has refused this much has proved the estimate wrong, whatever it says.
  const room = trigger === 'overflow' ? Math.min(space.room, size * 0.8) : space.room
  const share = (part: number): number => Math.floor(Math.max(room, MIN_ROOM) * part)
  const ceiling = trigger === 'overflow' ? share(TARGET) : space.ceiling
  const first = entries[0]?.seq ?? end
  const recent = recentFrom(entries, Math.min(room, size) * RECENT, end)

  if (trigger !== 'request') {
    const trimming: Compaction = {
      trigger,
      keepFrom: first,
      trim: { before: recent, bytes: TRIMMED_BYTES },
    }
    const load = entries.reduce(
      (sum, { message, loggedBytes }) => sum + tokensIn(loggedBytes ?? messageBytes(message)),
      0,
    )
    const left = standing + sizeOf(compacted(entries, trimming))
    if (left < size && left <= room * TARGET && load <= space.room * MAX_LOAD)
      return { compaction: trimming }
  }

  const summaryBytes = Math.min(share(SUMMARY), MAX_SUMMARY_TOKENS) * BYTES_PER_TOKEN
  for (const keepFrom of [recent, entries.at(-1)?.seq ?? end, end]) {
    const task = taskOf(
      conversation,
      state,
      keepFrom,
      Math.max(MIN_BYTES, share(TASK) * BYTES_PER_TOKEN),
    )
    const digested =
      messageTokens(digestMessage({ summary: '', task })) + summaryBytes / BYTES_PER_TOKEN
    const tail = entries.filter(({ seq }) => seq >= keepFrom)
    const summarises = keepFrom > first && (trigger === 'request' || size - sizeOf(tail) > digested)
    const [kept, before] = summarises ? [tail, digested] : [entries, standing]
    const fits = before + sizeOf(kept) <= ceiling
    const clip = fits ? undefined : clipFor(kept, share(TARGET) - before)
    if (!fits && !clip && kept.length > 0) continue
    if (summarises) return { compaction: { trigger, keepFrom, task, clip }, summaryBytes }
    return clip ? { compaction: { trigger, keepFrom: first, clip } } : undefined
  }
  return undefined
}
