import type { IncomingHttpHeaders } from 'node:http'
import type { ModelError } from '@drover/contracts/llm'
import { isObject } from './protocol.ts'

export type Failure = ConstructorParameters<typeof ModelError>[0]

/**
 * An error that the provider sent: an HTTP error, or an error event in a stream, which has no
 * status.
 */
export class ProviderError extends Error {
  readonly status: number | undefined
  readonly headers: IncomingHttpHeaders

  constructor(body: string, status?: number, headers: IncomingHttpHeaders = {}) {
    super(body)
    this.status = status
    this.headers = headers
  }
}

const anyOf = (...wordings: string[]): RegExp => new RegExp(wordings.join('|'), 'i')

const QUOTA = anyOf(
  'insufficient[_ ](quota|balance|credits)',
  'credit balance is too low',
  'billing_(error|hard_limit|not_active)',
  'exceeded_current_quota',
  'arrearage',
  '(spending|spend|API usage) limit',
  'quotaId.{0,80}PerDay',
)
const RATE_LIMIT = anyOf(
  'rate[_ ]limit',
  'too many requests',
  'throttl',
  'resource_exhausted',
  'tokens per min',
)
const OVERFLOW = anyOf(
  'context[_ ]length[_ ]exceeded',
  'maximum (context|prompt) length',
  'exceeds? (the )?(available |model.s )?context (window|size|limit|length)',
  '(prompt|input) (is )?too (long|large)',
  'input token count.{0,40}exceeds',
  'reduce the length of the messages',
  'greater than the context length',
  'longer than the (maximum )?model',
  'range of input length',
  'exceeded model token limit',
  'request_too_large',
  // Ollama says this after it has truncated the prompt past the user's message.
  'no user query found',
)
const BAD_KEY = anyOf(
  '(invalid|incorrect)[_ ](x-)?api[_ -]key',
  'api[_ ]key (is )?(not valid|invalid|expired)',
  'authentication_error',
)
/** The model wrote a call that the server could not parse. A retry may succeed. */
const BAD_SAMPLE = anyOf('tool_use_failed', 'output_parse_failed')
const BAD_REQUEST = anyOf(
  'invalid_request',
  'BadRequest',
  'invalid_argument',
  'not_found_error',
  'permission_error',
  'invalid_prompt',
  'invalid_encrypted_content',
  'data_residency_mismatch',
  '"code":"\\w*(image|_policy|content_filter)',
)

/**
 * Below this share of the context window, an error with no reason is not treated as an overflow.
 */
const NEAR_WINDOW = 0.7
const MAX_MESSAGE = 2000

function parse(body: string): unknown {
  try {
    return JSON.parse(body)
  } catch {
    return body
  }
}

/**
 * Extracts an error's message. Servers nest it in many ways, and routers wrap the upstream's error
 * in their own.
 */
function messageIn(error: unknown): string {
  if (Array.isArray(error)) return error.map(messageIn).join('; ')
  if (typeof error === 'string')
    return /^\s*</.test(error) ? (/<title>([^<]*)/i.exec(error)?.[1] ?? '') : error.trim()
  if (!isObject(error)) return ''
  const detail = [error.error, error.message, error.detail, error.msg]
    .map(messageIn)
    .filter(Boolean)
    .join(': ')
  const raw = isObject(error.metadata) && error.metadata.raw
  if (typeof raw === 'string') return `${detail}: ${messageIn(parse(raw))}`
  return detail && Array.isArray(error.loc) ? `${error.loc.join('.')}: ${detail}` : detail
}

function statusIn(error: unknown): number | undefined {
  if (!isObject(error)) return undefined
  const own = [error.code, error.status, error.status_code]
    .map(Number)
    .find((code) => Number.isInteger(code) && code >= 400 && code < 600)
  return own ?? statusIn(error.error)
}

function retryAfterMs({ headers, message }: ProviderError, now: number): number | undefined {
  const after = `${headers['retry-after']}`
  const said =
    /(?:retryDelay\W+|(?:try again|retry) in )(?:(\d+)h)?(?:(\d+)m(?!s))?(?:([\d.]+)(m?s))?/i.exec(
      message,
    )
  const [, hours = 0, minutes = 0, rest = 0, unit] = said ?? []
  const waits = [
    Number.parseFloat(`${headers['retry-after-ms']}`),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Math.max(0, Date.parse(after) - now),
    (Number(hours) * 60 + Number(minutes)) * 60_000 + Number(rest) * (unit === 'ms' ? 1 : 1000) ||
      Number.NaN,
  ]
  return waits.find((ms) => ms >= 0 && ms < 1e11)
}

function kindOf(
  body: string,
  detail: string,
  status: number | undefined,
  fullness: number,
): [Failure['code'], boolean] {
  if (status === 402 || QUOTA.test(body)) return ['QUOTA', false]
  if (status === 401 || status === 403) return ['AUTHENTICATION', false]
  // Check this before overflow, since rate limit errors mention tokens too. A request that exceeds
  // the whole limit can never succeed.
  if (status === 429 || RATE_LIMIT.test(body))
    return ['RATE_LIMITED', !/request too large/i.test(body)]
  if (BAD_SAMPLE.test(body)) return ['PROVIDER_ERROR', true]
  if (OVERFLOW.test(body)) return ['CONTEXT_OVERFLOW', false]
  if (fullness >= NEAR_WINDOW && (status === 413 || (status === 400 && !detail)))
    return ['CONTEXT_OVERFLOW', false]
  if (BAD_KEY.test(body)) return ['AUTHENTICATION', false]
  if (status === undefined)
    return BAD_REQUEST.test(body) ? ['BAD_REQUEST', false] : ['PROVIDER_ERROR', true]
  if (status === 408) return ['TIMEOUT', true]
  return status >= 500 || [409, 424, 425, 498].includes(status)
    ? ['PROVIDER_ERROR', status !== 501]
    : ['BAD_REQUEST', false]
}

/**
 * Maps a provider's error to a failure code. `fullness` is the estimated share of the context
 * window that the request fills.
 */
export function classify(
  failure: ProviderError,
  fullness: number,
  now: number = Date.now(),
): Failure {
  const error = parse(failure.message)
  const status = failure.status ?? statusIn(error)
  const detail = messageIn(error)
  const [code, retryable] = kindOf(failure.message, detail, status, fullness)
  const wait = retryAfterMs(failure, now)
  const moved = failure.headers.location && `moved to ${failure.headers.location}`
  const said = (
    moved ||
    detail ||
    (typeof error === 'string' ? '' : failure.message) ||
    'no reason was given'
  ).slice(0, MAX_MESSAGE)
  const reset =
    wait && wait >= 60_000 ? ` (try again after ${new Date(now + wait).toISOString()})` : ''
  return {
    code,
    message: `${status ? `${status} ` : ''}${said}${reset}`,
    retryable,
    status,
    retryAfterMs: wait,
  }
}
