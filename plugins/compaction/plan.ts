/** Decides when and where to cut. Sizes are in estimated tokens, unless their name says bytes. */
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
import { loadedSkills, pin } from './skills.ts'

// The next five are fractions of `Space.room`.
/** The size of the history after a compaction. */
const TARGET = 0.6
/** The recent steps, which are kept as they are. */
const RECENT = 0.3
const SUMMARY = 0.15
/** The user's request in the open turn, which is quoted after the summary. */
const TASK = 0.1
/** The skills that the model has loaded, which are also quoted. They may exceed `TARGET`. */
const SKILLS = 0.3
const MAX_SUMMARY_TOKENS = 4000
/** A lower bound on the room, so that a few sentences are never cut. */
const MIN_ROOM = 400
/** The size to which an old tool result is trimmed. */
const TRIMMED_BYTES = 400
/**
 * Trimmed results are still read whole when a session is loaded. Once the history's untrimmed size
 * is this many times the room, it is summarised instead.
 */
const MAX_LOAD = 8

export interface Space {
  /** A history larger than this is compacted. */
  room: number
  /** A history larger than this would leave the model no room to reply. */
  ceiling: number
}

/**
 * How large the history may be, computed in constant time. The provider's token count can raise our
 * estimate but never lower it, because some providers silently drop what does not fit.
 */
export function spaceOf({ context }: LoopState, header: RequestHeader, threshold: number): Space {
  const fixed = headerTokens(header)
  const scale = Math.max(1, context.reported / (fixed + context.estimated))
  const window = header.route.contextWindow
  const upTo = (share: number): number =>
    Math.min(window * share, window - (header.params.maxTokens ?? 0)) / scale - fixed
  // A prompt and tools that nearly fill the window must not cause a compaction at every step.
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

/** The seq at which the recent steps start. They include all that the model has not answered. */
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

/** The user's messages in the open turn before `keepFrom`. They are quoted, not summarised. */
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

/** The limit in bytes for each message that brings the entries within the budget, if any does. */
function clipFor(entries: readonly Entry[], budget: number): number | undefined {
  const sizes = entries.map(({ message }) => messageBytes(message))
  const clip = Math.max(
    MIN_BYTES,
    fairShare(sizes, (budget - entries.length * tokensIn(4)) * BYTES_PER_TOKEN) ?? MIN_BYTES,
  )
  return sizeOf(compacted(entries, { keepFrom: 0, clip })) <= budget ? clip : undefined
}

/**
 * Trims old results if that is enough. Otherwise summarises the older history, and cuts the kept
 * messages that are too large. Undefined if the history cannot be made shorter.
 */
export function plan(
  conversation: Conversation,
  state: LoopState,
  space: Space,
  trigger: Compaction['trigger'],
): Plan | undefined {
  const { entries, digest } = conversation
  const end = state.head + 1
  const oldDigest = digest ? messageTokens(digestMessage(digest)) : 0
  const size = oldDigest + sizeOf(entries)
  // After an overflow, the current size is too large even if the estimate says that it fits.
  const room = trigger === 'overflow' ? Math.min(space.room, size * 0.8) : space.room
  const share = (part: number): number => Math.floor(Math.max(room, MIN_ROOM) * part)
  const ceiling = trigger === 'overflow' ? share(TARGET) : space.ceiling
  const first = entries[0]?.seq ?? end
  const recent = recentFrom(entries, Math.min(room, size) * RECENT, end)
  const skills = loadedSkills(conversation)

  if (trigger !== 'request') {
    const except = skills.length > 0 ? skills.map(({ id }) => id) : undefined
    const trimming: Compaction = {
      trigger,
      keepFrom: first,
      trim: { before: recent, bytes: TRIMMED_BYTES, except },
    }
    const load = entries.reduce(
      (sum, { message, loggedBytes }) => sum + tokensIn(loggedBytes ?? messageBytes(message)),
      0,
    )
    const left = oldDigest + sizeOf(compacted(entries, trimming))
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
    const pinned = pin(skills, keepFrom, share(SKILLS) * BYTES_PER_TOKEN)
    const newDigest =
      messageTokens(digestMessage({ summary: '', task, pinned })) + summaryBytes / BYTES_PER_TOKEN
    const tail = entries.filter(({ seq }) => seq >= keepFrom)
    const summarises =
      keepFrom > first && (trigger === 'request' || size - sizeOf(tail) > newDigest)
    const [kept, before] = summarises ? [tail, newDigest] : [entries, oldDigest]
    const fits = before + sizeOf(kept) <= ceiling
    const clip = fits ? undefined : clipFor(kept, share(TARGET) - before)
    if (!fits && !clip && kept.length > 0) continue
    if (summarises) return { compaction: { trigger, keepFrom, task, pinned, clip }, summaryBytes }
    return clip ? { compaction: { trigger, keepFrom: first, clip } } : undefined
  }
  return undefined
}
