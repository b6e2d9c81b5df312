import { stringifyJson } from '@drover/contracts/json'
import type { Usage } from '@drover/contracts/llm'
import { errorBody } from '@drover/contracts/openai-api'
import { type ChatEvent, type ChatPosition, type ChatStop, noticeOf } from '@drover/plugin/http'

/** The fields that a completion and each of its chunks start with. */
export interface Envelope {
  id: string
  created: number
  model: string
}

const FINISH_REASONS = {
  completed: 'stop',
  'max-tokens': 'length',
  budget: 'length',
  blocked: 'content_filter',
  cancelled: undefined,
  error: undefined,
}

const HOW_TO_GO_ON =
  'The run continues: repeat the request with the same Idempotency-Key, or get it from /v1/runs'

/** The error body of a run that failed or was cancelled. Undefined if the response has an answer. */
export function failureOf(stop: ChatStop): { error: object } | undefined {
  if (stop.type === 'pause' || FINISH_REASONS[stop.reason]) return undefined
  const { code = 'CANCELLED', message = 'the turn was cancelled' } = stop.error ?? {}
  return errorBody(code, message, 502)
}

function usageOf({ inputTokens, outputTokens, cachedInputTokens = 0 }: Usage): object {
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: cachedInputTokens },
  }
}

/** How a response ends. The client runs its calls first, and hears of an approval after that. */
function endingOf(stop: ChatStop, position: ChatPosition) {
  if (stop.type === 'end') return { finish_reason: FINISH_REASONS[stop.reason] }
  if (stop.calls.length === 0) {
    const { approvals, questions } = stop
    const pending = { approvals, questions }
    return { finish_reason: 'stop', notice: noticeOf(stop, position), pending }
  }
  const calls = stop.calls.map(({ id, name, arguments: input }) => ({
    id,
    type: 'function',
    function: { name, arguments: stringifyJson(input) },
  }))
  return { finish_reason: 'tool_calls', calls }
}

/** One response: a completion, or the chunks of one. */
export class Completion {
  readonly #envelope: Envelope
  readonly #position: ChatPosition
  /** The client parses `content`, so a notice must go in `refusal`. */
  readonly #isStructured: boolean

  constructor(model: string, position: ChatPosition, isStructured: boolean) {
    const id = position.run ?? position.session
    this.#envelope = { id, created: Math.floor(Date.now() / 1000), model }
    this.#position = position
    this.#isStructured = isStructured
  }

  whole(stop: ChatStop & { text: string }): object {
    const { finish_reason, notice, pending, calls } = endingOf(stop, this.#position)
    const message = { role: 'assistant', ...this.#said(stop, notice), tool_calls: calls }
    return {
      ...this.#envelope,
      object: 'chat.completion',
      choices: [{ index: 0, message, logprobs: null, finish_reason }],
      usage: usageOf(stop.usage),
      pending,
    }
  }

  /** Formats a response as server-sent events. A string is text that goes out at once. */
  async *chunks(
    pieces: AsyncIterable<string | (ChatStop & { text: string })>,
    includeUsage: boolean,
  ): AsyncGenerator<string> {
    const data = (body: object): string => `data: ${JSON.stringify(body)}\n\n`
    const frame = (fields: object): string =>
      data({ ...this.#envelope, object: 'chat.completion.chunk', ...fields })
    const delta = (delta: object, finish_reason: string | null = null, pending?: object): string =>
      frame({ choices: [{ index: 0, delta, finish_reason }], pending })
    yield delta({ role: 'assistant', content: '' })
    let hasText = false
    try {
      for await (const piece of pieces) {
        if (typeof piece === 'string') {
          hasText = true
          yield delta({ content: piece })
          continue
        }
        const failure = failureOf(piece)
        if (failure) return yield data(failure)
        const { finish_reason, notice, pending, calls } = endingOf(piece, this.#position)
        const said = this.#said(piece, notice && hasText ? `\n\n${notice}` : notice)
        if (said.content || said.refusal) yield delta(said)
        if (calls) yield delta({ tool_calls: calls.map((call, index) => ({ index, ...call })) })
        const usage = includeUsage ? frame({ choices: [], usage: usageOf(piece.usage) }) : ''
        return yield `${delta({}, finish_reason, pending)}${usage}data: [DONE]\n\n`
      }
    } catch {
      // The error chunk below reports it. Without one, a client would treat the reply as complete.
    }
    yield data(errorBody('UNAVAILABLE', `the stream was interrupted. ${HOW_TO_GO_ON}`, 503))
  }

  #said(stop: ChatStop & { text: string }, notice: string | undefined) {
    if (stop.type === 'end') {
      const content = stop.output === undefined ? stop.text : JSON.stringify(stop.output)
      return { content, refusal: null }
    }
    if (this.#isStructured) return { content: null, refusal: notice ?? null }
    return { content: [stop.text, notice].filter(Boolean).join('\n\n') || null, refusal: null }
  }
}

/** Yields a response's text as it is written, and then its end. A blank line separates steps. */
export async function* liveText(
  events: AsyncIterable<ChatEvent>,
): AsyncGenerator<string | (ChatStop & { text: string })> {
  // For the current step: the text sent to the client, and the text of the current attempt.
  let [sent, written, separator] = ['', '', '']
  for await (const event of events) {
    if (event.type === 'end' || event.type === 'pause') return yield { ...event, text: '' }
    if (event.type !== 'growth' && event.type !== 'reply') continue
    const ended = event.type === 'reply'
    const { text = '', voided = false } = ended ? {} : event
    const behind = voided || written.length < sent.length
    written = (voided ? '' : written) + text
    // The protocol cannot retract text, so a retry can continue only if it repeats what was sent.
    if (behind && !(written.startsWith(sent) || (!ended && sent.startsWith(written)))) {
      const message = `the reply restarted after part of it was sent. ${HOW_TO_GO_ON}`
      const usage = { inputTokens: 0, outputTokens: 0 }
      const error = { code: 'REPLY_RESTARTED', message }
      return yield { type: 'end', reason: 'error', error, usage, text: '' }
    }
    if (written.length > sent.length) {
      yield (sent ? '' : separator) + (behind ? written.slice(sent.length) : text)
      sent = written
    }
    if (ended) [sent, written, separator] = ['', '', sent ? '\n\n' : separator]
  }
}
