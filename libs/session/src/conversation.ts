import type { Compaction, SummaryOrder } from '@drover/contracts/compaction'
import { textOf } from '@drover/contracts/content'
import type { EventType, SessionEvent } from '@drover/contracts/events'
import type { Message, ModelRequest, RequestHeader, ToolCall } from '@drover/contracts/llm'
import { abridge, abridgeMessage, MIN_BYTES } from './abridge.ts'
import { bytesOf, fairShare, memoryBytes } from './size.ts'

/** The types of the events that a model request is built from. */
export const CONVERSATION_TYPES: readonly EventType[] = [
  'request/header',
  'user/message',
  'assistant/message',
  'approval/decided',
  'tool/result',
  'step/end',
  'compaction/summarising',
  'compaction/applied',
]

/** The memory that an empty `Conversation` counts as. */
const EMPTY_BYTES = 1024

/** How much of an approver's arguments the model is shown. */
const EDIT_BYTES = 8000

/** Tells the model that an approver changed the arguments of its call. */
export function editNote(name: string, callId: string, edit: string): string {
  return `The approver edited your call ${callId} of ${name}. Its result is for these arguments, and not for yours: ${abridge(edit, EDIT_BYTES)}`
}

/** One message of the history, and where in the log it came from. */
export interface Entry {
  /**
   * The seq of its `user/message` or `assistant/message`. Tool results and their notes have the seq
   * of the reply that made the calls, so a compaction cannot separate them from it.
   */
  seq: number
  message: Message
  /** The id with which `read_whole` reads its full text. */
  id?: string
  /** Whether a caller wrote it, and not a plugin. */
  asked?: boolean
  /** Its full size in the log. Set only if the message has been cut. */
  loggedBytes?: number
}

/** What replaces the history that compactions removed: a summary, and what is quoted with it. */
export interface Digest {
  summary: string
  task?: Compaction['task']
  pinned?: Compaction['pinned']
}

/** The digest as a user message, because some providers refuse a second system message. */
export function digestMessage({ summary, task, pinned = [] }: Digest): Message {
  const quoted = pinned.map(
    ({ text }) =>
      `\n\nYou loaded this earlier, and it still applies:\n<loaded>\n${text}\n</loaded>`,
  )
  const asked = task
    ? `\n\nThe request that was being worked on then, as the user wrote it:\n<request>\n${task.text}\n</request>`
    : ''
  return {
    role: 'user',
    content: `The start of this conversation was replaced by a summary, to save room.\n<summary>\n${summary}\n</summary>${quoted.join('')}${asked}`,
  }
}

/** The entries that remain after a compaction. Those that it does not cut are the same objects. */
export function compacted(
  entries: readonly Entry[],
  { keepFrom, trim, clip }: Omit<Compaction, 'trigger'>,
): Entry[] {
  return entries.flatMap((entry) => {
    if (entry.seq < keepFrom) return []
    const isOld = trim && entry.seq < trim.before && entry.message.role === 'tool'
    const isTrimmed = isOld && !trim.except?.includes(entry.id ?? '')
    return [cut(entry, isTrimmed ? Math.min(trim.bytes, clip ?? Infinity) : clip)]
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

function sentPartOf({ deferredTools: _, basis: __, ...sent }: RequestHeader): RequestHeader {
  return sent
}

/** A call as the model made it, before any redirection. */
function asWritten(call: ToolCall): ToolCall {
  if (!call.original) return call
  const { original, ...rest } = call
  return { ...rest, ...original }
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
 * The history as the model sees it, built one event at a time. A message object is never changed,
 * so an adapter may cache its wire form. Between compactions, each request's messages start with
 * those of the previous request. Applying only the events from a compaction's `keepFrom` onwards
 * gives the same history as applying them all.
 */
export class Conversation {
  #header: RequestHeader | undefined
  #digest: Digest | undefined
  #entries: Entry[] = []
  /** The digest's message, then the entries'. */
  #messages: Message[] = []
  #order: SummaryOrder | undefined
  /** The open step's reply. Its results commit in any order, and are added in call order later. */
  #reply: { seq: number; calls: readonly ToolCall[] } | undefined
  readonly #results = new Map<string, SessionEvent<'tool/result'>>()
  /** The arguments that approvers gave the open step's calls, by call id. */
  readonly #edits = new Map<string, string>()
  #headerBytes = 0
  #messageBytes = 0

  /** An estimate of its size in memory. */
  get bytes(): number {
    return EMPTY_BYTES + this.#headerBytes + this.#messageBytes
  }

  /** The messages, oldest first, without the digest. */
  get entries(): readonly Entry[] {
    return this.#entries
  }

  /** Undefined until a compaction has summarised something. */
  get digest(): Digest | undefined {
    return this.#digest
  }

  /** Applies the log's next event. It ignores those that are not in `CONVERSATION_TYPES`. */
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
        const { text, reasoning, extras } = event.data
        const toolCalls = event.data.toolCalls.map(asWritten)
        this.#reply = { seq, calls: toolCalls }
        // Strict providers refuse every request that has a reply with neither text nor calls.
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
      case 'approval/decided':
        if (event.data.arguments) this.#edits.set(event.data.callId, event.data.arguments)
        break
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
        const { summary, task, pinned, checkpoint } = event.data
        this.#setHeader(checkpoint.header)
        if (summary !== undefined) this.#digest = { summary, task, pinned }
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

  /** The model request for the events so far. Undefined before the first `request/header`. */
  request(): ModelRequest | undefined {
    return this.#header && { ...this.#header, messages: this.#messages.slice() }
  }

  /**
   * The model request for the latest `compaction/summarising`. It holds the history as plain text,
   * which every provider accepts and which can be cut to any size.
   */
  summaryRequest(): ModelRequest | undefined {
    if (!this.#order) return undefined
    const { route, params, system, keepFrom, bytes } = this.#order
    const content = `<transcript>\n${this.transcript(keepFrom, bytes)}\n</transcript>\n\nSummarise this transcript.`
    return { route, params, system, tools: [], messages: [{ role: 'user', content }] }
  }

  /**
   * The history before `keepFrom` as text of at most `bytes`. The longest messages are cut first,
   * and then the middle of the whole.
   */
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
    this.#header = header && sentPartOf(header)
    this.#headerBytes = memoryBytes(this.#header)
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
      const edit = this.#edits.get(callId)
      if (edit) notes.push(editNote(name, callId, edit))
      if (context) notes.push(...context)
    }
    if (notes.some((note) => /\S/.test(note)))
      this.#list({ seq, message: { role: 'user', content: notes.join('\n\n') } })
    this.#reply = undefined
    this.#results.clear()
    this.#edits.clear()
  }
}

/**
 * Rebuilds the model request that follows these events. If the last is `compaction/summarising`,
 * that is the request for a summary.
 */
export function projectRequest(events: readonly SessionEvent[]): ModelRequest | undefined {
  const conversation = new Conversation()
  for (const event of events) conversation.apply(event)
  return events.at(-1)?.type === 'compaction/summarising'
    ? conversation.summaryRequest()
    : conversation.request()
}
