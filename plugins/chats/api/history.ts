/** Reads the conversation that a client sends. */
import type { PastTurn } from '@drover/contracts/chats'
import { type Content, derivedId, type Part, textOf } from '@drover/plugin'
import {
  type ChatMessage,
  type ChatRequest,
  type EarlierMessage,
  promptOf,
} from '@drover/plugin/http'
import type { HistoryKeys } from '../run-ids.ts'

const text = (text: string): Part => ({ type: 'text', text })
const compact = (text: string): string => text.replace(/\s+/g, '')

function quoted(message: ChatMessage): EarlierMessage {
  const { role } = message
  if (role === 'tool') {
    const { output, error = typeof output === 'string' ? output : JSON.stringify(output) } = message
    return { role, parts: [text(error ?? '')] }
  }
  const calls = role === 'assistant' ? (message.calls ?? []) : []
  const written = calls.map(
    (call) => `<call name=${JSON.stringify(call.name)}>${call.arguments}</call>`,
  )
  return { role, parts: [...message.parts, ...written.map(text)] }
}

/** A request's context, as the quoted messages of a prompt. */
export function quotedContext({ context = [] }: ChatRequest): EarlierMessage[] {
  return context.map(({ role, text: said }) => ({ role, parts: [text(said)] }))
}

/** The ids of the calls that the conversation has after the user's newest message. */
export function trailingCalls(messages: readonly ChatMessage[]): string[] {
  return messages
    .slice(messages.findLastIndex(({ role }) => role === 'user') + 1)
    .flatMap((message) => {
      if (message.role === 'tool') return message.id
      return message.role === 'assistant' ? (message.calls ?? []).map(({ id }) => id) : []
    })
}

/**
 * A conversation up to the user's newest message. Each of the user's messages has a key, which
 * hashes it and all that was said before it. So two histories with a common key agree up to there.
 */
export class History implements HistoryKeys {
  readonly key: string
  readonly system: string
  /** The client has part or all of an answer to the newest message. */
  readonly isAnswered: boolean
  readonly #system: readonly ChatMessage[]
  readonly #said: readonly ChatMessage[]
  /** The position in `#said` of the message that has each key. */
  readonly #positions = new Map<string, number>()

  constructor(messages: readonly ChatMessage[]) {
    // Clients often put the date or their state in a system message, so it is no part of a key.
    this.#system = messages.filter(({ role }) => role === 'system')
    this.system = derivedId(JSON.stringify(this.#system)).slice(0, 8)
    const said = messages.filter(({ role }) => role !== 'system')
    this.#said = said.slice(0, said.findLastIndex(({ role }) => role === 'user') + 1)
    this.isAnswered = said.length > this.#said.length
    let key = ''
    for (const [at, message] of this.#said.entries()) {
      if (message.role === 'tool') continue
      const content = message.role === 'user' ? message.parts : compact(textOf(message.parts))
      if (content) key = derivedId(key + JSON.stringify(content))
      if (message.role === 'user') this.#positions.set(key, at)
    }
    this.key = key
  }

  /** The keys of the user's messages before the newest. */
  get earlierKeys(): string[] {
    return [...this.#positions.keys()].slice(0, -1)
  }

  /**
   * Whether the client shows the answer that this turn gave to the message with this key. A client
   * that stopped reading has only its start, and one that cannot retract text has more.
   */
  agreesWith(key: string, { reason, replies, madeCalls }: PastTurn): boolean {
    if (reason !== 'completed') return true
    const shown = compact(
      this.#said
        .slice(this.#positions.get(key), this.#nextQuestion(key))
        .map((message) => (message.role === 'assistant' ? textOf(message.parts) : ''))
        .join(''),
    )
    const [whole, last] = [compact(replies.join('')), compact(replies.at(-1) ?? '')]
    return shown ? whole.startsWith(shown) || shown.endsWith(last) : madeCalls || !whole
  }

  /**
   * The prompt for a session that already has some of the conversation: up to the answer to the
   * message with the key `has.key`, or with `all`, everything before the user's newest messages.
   */
  promptFor(has: HistoryKeys | 'all' | undefined, context: readonly EarlierMessage[]): Content {
    const newest = this.#said.findLastIndex(({ role }) => role !== 'user') + 1
    const from = has === 'all' ? newest : has ? this.#nextQuestion(has.key) : 0
    const system = has === 'all' || has?.system === this.system ? [] : this.#system
    const split = Math.max(from, newest)
    return promptOf(
      [...context, ...[...system, ...this.#said.slice(from, split)].map(quoted)],
      this.#said.slice(split).flatMap((message) => quoted(message).parts),
    )
  }

  #nextQuestion(key: string): number {
    const at = this.#positions.get(key) ?? -1
    return this.#said.findIndex(({ role }, index) => index > at && role === 'user')
  }
}
