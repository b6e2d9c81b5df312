import type { Compaction, SummaryOrder } from '@drover/contracts/compaction'
import { textOf } from '@drover/contracts/content'
import type { EventType, SessionEvent } from '@drover/contracts/events'
import type { Message, ModelRequest, RequestHeader, ToolCall } from '@drover/contracts/llm'
import { abridge, abridgeMessage, MIN_BYTES } from './abridge.ts'
import { bytesOf, fairShare, memoryBytes } from './size.ts'

/** The events that a request depends on. */
export const CONVERSATION_TYPES: readonly EventType[] = [
  'request/header',
  'user/message',
  'assistant/message',
  'tool/result',
  'step/end',
  'compaction/summarising',
  'compaction/applied',
]

const EMPTY_BYTES = 1024

/** One message, and where it came from. */
export interface Entry {
  /** Of its `user/message` or `assistant/message`. Results and notes share their reply's, so no cut can part them. */
  seq: number
  message: Message
  /** What the model can read its whole text by. */
  id?: string
  /** A caller wrote it. */
  asked?: boolean
  /** Its size in the log, once it has been cut. */
  loggedBytes?: number
}

/** What stands for the history that is no longer listed. */
export interface Digest {
  summary: string
  task?: Compaction['task']
}

/** A user's message, as some providers refuse a second system message. */
export function digestMessage({ summary, task }: Digest): Message {
  const asked = task
    ? `\n\nThe request that was being worked on then, as the user wrote it:\n<request>\n${task.text}\n</request>`
    : ''
  return {
    role: 'user',
    content: `The start of this conversation was replaced by a summary, to save room.\n<summary>\n${summary}\n</summary>${asked}`,
  }
}

/** The entries that a compaction leaves. Those that it does not cut are the same objects. */
export function compacted(
  entries: readonly Entry[],
  { keepFrom, trim, clip }: Omit<Compaction, 'trigger'>,
): Entry[] {
  return entries.flatMap((entry) => {
    if (entry.seq < keepFrom) return []
    const isOld = trim && entry.seq < trim.before && entry.message.role === 'tool'
    return [cut(entry, isOld ? Math.min(trim.bytes, clip ?? Infinity) : clip)]
  })
}

function cut(entry: Entry, bytes: number | undefined): Entry {
  const message =
    bytes === undefined ? entry.message : abridgeMessage(entry.message, bytes, entry.id)
  return message === entry.message
    ? entry
    : { ...entry, message, loggedBytes: entry.loggedBytes ?? bytesOf(lineOf(entry.message)) }
}

/** A cut text may be a slice that keeps the whole one in memory. */
function entryBytes(entry: Entry): number {
  return memoryBytes(entry) + (entry.loggedBytes ?? 0)
}

function lineOf(message: Message): string {
  if (message.role === 'user') return `[user]\n${textOf(message.content)}`
  if (message.role === 'tool')
    return `[${message.isError ? 'error' : 'result'} of ${message.name}]\n${textOf(message.content)}`
  return [
    '[assistant]',
    message.text,
    ...message.toolCalls.map((call) => `calls ${call.name} ${call.arguments}`),
  ]
    .filter(Boolean)
    .join('\n')
}

/**
 * The model's view of a log, built one event at a time. A message, once listed, is never changed, so an
 * adapter may cache its wire form, and each request starts with the one before it until the next compaction.
 * Applying the events from a compaction's `keepFrom` on gives the same view as applying them all.
 */
export class Conversation {
  #header: RequestHeader | undefined
  #digest: Digest | undefined
  #entries: Entry[] = []
  /** The digest's message, then the entries'. */
  #messages: Message[] = []
  #order: SummaryOrder | undefined
  /** Results commit in any order. They are listed together, in the order of their calls, when the step ends. */
  #reply: { seq: number; calls: readonly ToolCall[] } | undefined
  readonly #results = new Map<string, SessionEvent<'tool/result'>>()
  #headerBytes = 0
  #messageBytes = 0

  /** Roughly what it takes in memory. */
  get bytes(): number {
    return EMPTY_BYTES + this.#headerBytes + this.#messageBytes
  }

  get entries(): readonly Entry[] {
    return this.#entries
  }

  get digest(): Digest | undefined {
    return this.#digest
  }

  apply(event: SessionEvent): void {
    const { seq } = event
    switch (event.type) {
      case 'request/header':
        this.#setHeader(event.data)
        break
      case 'user/message': {
        const { id, content, source } = event.data
        this.#list({
          seq,
          id: `${seq}`,
          asked: id !== undefined && !source,
          message: { role: 'user', content },
        })
        break
      }
      case 'assistant/message': {
        const { text, reasoning, toolCalls, extras } = event.data
        this.#reply = { seq, calls: toolCalls }
        // Strict providers refuse a message with neither, on this request and every later one.
        if (/\S/.test(text) || toolCalls.length > 0) {
          const message: Message = {
            role: 'assistant',
            text,
            toolCalls,
            ...(reasoning && { reasoning }),
            ...(extras && { extras }),
          }
          this.#list({ seq, id: `${seq}`, message })
        }
        break
      }
      case 'tool/result':
        this.#results.set(event.data.callId, event)
        break
      case 'step/end':
        this.#listResults(event.data.clip)
        break
      case 'compaction/summarising':
        this.#order = event.data
        break
      case 'compaction/applied': {
        const { summary, task, checkpoint } = event.data
        this.#setHeader(checkpoint.header)
        if (summary !== undefined) this.#digest = { summary, task }
        this.#entries = compacted(this.#entries, event.data)
        this.#messages = this.#entries.map(({ message }) => message)
        if (this.#digest) this.#messages.unshift(digestMessage(this.#digest))
        this.#messageBytes = this.#entries.reduce(
          (sum, entry) => sum + entryBytes(entry),
          memoryBytes(this.#digest),
        )
        break
      }
    }
  }

  /** The request that the log so far stands for. Undefined before the first header. */
  request(): ModelRequest | undefined {
    return this.#header && { ...this.#header, messages: this.#messages.slice() }
  }

  /** The request that the latest `compaction/summarising` stands for. As plain text, any provider takes it, and it can be cut to fit. */
  summaryRequest(): ModelRequest | undefined {
    if (!this.#order) return undefined
    const { route, params, system, keepFrom, bytes } = this.#order
    const content = `<transcript>\n${this.transcript(keepFrom, bytes)}\n</transcript>\n\nSummarise this transcript.`
    return { route, params, system, tools: [], messages: [{ role: 'user', content }] }
  }

  /** The history before `keepFrom` in at most `bytes`. The longest messages are cut first, and then the middle. */
  transcript(keepFrom: number, bytes: number): string {
    const digest =
      this.#digest &&
      [this.#digest.summary, this.#digest.task?.text].filter(Boolean).join('\n\n[user]\n')
    const start = digest
      ? `${abridge(`[summary of what came before]\n${digest}`, Math.floor(bytes / 2))}\n\n`
      : ''
    const room = Math.max(0, bytes - bytesOf(start))
    const lines = this.#entries.flatMap(({ seq, message }) =>
      seq < keepFrom ? [lineOf(message)] : [],
    )
    const share = Math.max(
      MIN_BYTES,
      fairShare(lines.map(bytesOf), room - 2 * lines.length) ?? room,
    )
    return start + abridge(lines.map((line) => abridge(line, share)).join('\n\n'), room)
  }

  #setHeader(header: RequestHeader | undefined): void {
    this.#header = header
    this.#headerBytes = memoryBytes(header)
  }

  #list(entry: Entry): void {
    this.#messageBytes += entryBytes(entry)
    this.#entries.push(entry)
    this.#messages.push(entry.message)
  }

  #listResults(clip: number | undefined): void {
    const { seq, calls } = this.#reply ?? { seq: 0, calls: [] }
    const notes: string[] = []
    for (const { callId, name } of calls) {
      const result = this.#results.get(callId)
      if (!result)
        throw new Error(`the log is damaged: a step ended without a result for call ${callId}`)
      const { content, isError, context, spill } = result.data
      this.#list(
        cut(
          {
            seq,
            id: spill?.blob ?? `${result.seq}`,
            message: { role: 'tool', callId, name, content, isError },
          },
          clip,
        ),
      )
      if (context) notes.push(...context)
    }
    if (notes.some((note) => /\S/.test(note)))
      this.#list({ seq, message: { role: 'user', content: notes.join('\n\n') } })
    this.#reply = undefined
    this.#results.clear()
  }
}

/** The request that these events stand for: a summary's if the last is `compaction/summarising`, and otherwise the next step's. */
export function projectRequest(events: readonly SessionEvent[]): ModelRequest | undefined {
  const conversation = new Conversation()
  for (const event of events) conversation.apply(event)
  return events.at(-1)?.type === 'compaction/summarising'
    ? conversation.summaryRequest()
    : conversation.request()
}
