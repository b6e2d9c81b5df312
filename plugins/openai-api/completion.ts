import type { Usage } from '@drover/contracts/llm'
import type { RunOutcome } from '@drover/contracts/runs'
import type { RunItem } from '@drover/plugin/http'

/** The fields that a completion and each of its chunks start with. */
export interface Envelope {
  id: string
  created: number
  model: string
}

type Ended = Pick<RunOutcome, 'reason' | 'usage' | 'output' | 'error'>

const FINISH_REASONS = {
  completed: 'stop',
  'max-tokens': 'length',
  budget: 'length',
  blocked: 'content_filter',
  cancelled: undefined,
  error: undefined,
}

export function errorBody(code: string, message: string, status: number): { error: object } {
  return {
    error: {
      message,
      type: status < 500 ? 'invalid_request_error' : 'server_error',
      param: null,
      code,
    },
  }
}

/** The error body of a run that failed or was cancelled. Undefined if the run has an answer. */
export function failureOf({ reason, error }: Ended): { error: object } | undefined {
  return FINISH_REASONS[reason]
    ? undefined
    : errorBody(error?.code ?? 'CANCELLED', error?.message ?? 'the turn was cancelled', 502)
}

function usageOf({ inputTokens, outputTokens, cachedInputTokens = 0 }: Usage): object {
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: cachedInputTokens },
  }
}

export function contentOf({ output, text }: RunOutcome): string {
  return output === undefined ? text : JSON.stringify(output)
}

export function completion(envelope: Envelope, outcome: RunOutcome): object {
  const message = { role: 'assistant', content: contentOf(outcome), refusal: null }
  const choice = {
    index: 0,
    message,
    logprobs: null,
    finish_reason: FINISH_REASONS[outcome.reason],
  }
  return {
    ...envelope,
    object: 'chat.completion',
    choices: [choice],
    usage: usageOf(outcome.usage),
  }
}

/** Yields a run's text as it is written, and then its outcome. A blank line separates steps. */
export async function* liveText(items: AsyncIterable<RunItem>): AsyncGenerator<string | Ended> {
  // For the current step: the text sent to the client, and the text of the current attempt.
  let [sent, written, separator] = ['', '', '']
  for await (const { item, growth } of items) {
    if (item.type === 'run/finished') return yield item.data
    if (!growth) continue
    const behind = growth.voided || written.length < sent.length
    written = (growth.voided ? '' : written) + growth.text
    const ended = item.type === 'assistant/message'
    // The protocol cannot retract text, so a retry can continue only if it repeats what was sent.
    if (behind && !(written.startsWith(sent) || (!ended && sent.startsWith(written)))) {
      const message =
        'the reply restarted after part of it was sent. The run continues: repeat the request with the same Idempotency-Key, or get it from /v1/runs'
      return yield {
        reason: 'error',
        error: { code: 'REPLY_RESTARTED', message },
        usage: { inputTokens: 0, outputTokens: 0 },
      }
    }
    if (written.length > sent.length) {
      yield (sent ? '' : separator) + (behind ? written.slice(sent.length) : growth.text)
      sent = written
    }
    if (ended) [sent, written, separator] = ['', '', sent ? '\n\n' : separator]
  }
}

/** Formats the pieces of a reply as the server-sent events of a streamed completion. */
export async function* chunks(
  envelope: Envelope,
  pieces: AsyncIterable<string | Ended>,
  includeUsage: boolean,
): AsyncGenerator<string> {
  const frame = (fields: object): string =>
    `data: ${JSON.stringify({ ...envelope, object: 'chat.completion.chunk', ...fields })}\n\n`
  const delta = (delta: object, finish_reason: string | null = null): string =>
    frame({ choices: [{ index: 0, delta, finish_reason }] })
  const fail = (body: object): string => `data: ${JSON.stringify(body)}\n\n`
  yield delta({ role: 'assistant', content: '' })
  try {
    for await (const piece of pieces) {
      if (typeof piece === 'string') {
        yield delta({ content: piece })
        continue
      }
      const failure = failureOf(piece)
      if (failure) return yield fail(failure)
      return yield `${delta({}, FINISH_REASONS[piece.reason])}${includeUsage ? frame({ choices: [], usage: usageOf(piece.usage) }) : ''}data: [DONE]\n\n`
    }
  } catch {
    // The error chunk below reports it. Without one, a client would treat the reply as complete.
  }
  yield fail(
    errorBody(
      'UNAVAILABLE',
      'the stream was interrupted. The run continues: repeat the request with the same Idempotency-Key, or get it from /v1/runs',
      503,
    ),
  )
}
