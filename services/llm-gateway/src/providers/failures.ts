import type { IncomingHttpHeaders } from 'node:http'
import type { ModelError } from '@drover/contracts/llm'
import { isObject } from './protocol.ts'

export type Failure = ConstructorParameters<typeof ModelError>[0]

/** An error in the provider's own words: an HTTP error, or one inside a stream, which has no status. */
export class Refusal extends Error {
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
  // Ollama, once it has cut the user's message off the front.
  'no user query found',
)
const BAD_KEY = anyOf(
  '(invalid|incorrect)[_ ](x-)?api[_ -]key',
  'api[_ ]key (is )?(not valid|invalid|expired)',
  'authentication_error',
)
/** The model wrote a call that the server could not parse. Another sample may do. */
const BAD_SAMPLE = anyOf('tool_use_failed', 'output_parse_failed')
const BAD_REQUEST = anyOf(
  'invalid_request',
  'BadRequest',
  'invalid_argument',
  'not_found_error',
  'permission_error',
)

/** Below this share of the window, a refusal that gives no reason is not taken for an overflow. */
const NEAR_WINDOW = 0.7
const MAX_MESSAGE = 2000

function parse(body: string): unknown {
  try {
    return JSON.parse(body)
  } catch {
    return body
  }
}

/** Servers nest their message in many ways, and routers wrap the upstream's own in theirs. */
function wordsOf(error: unknown): string {
  if (Array.isArray(error)) return error.map(wordsOf).join('; ')
  if (typeof error === 'string')
    return /^\s*</.test(error) ? (/<title>([^<]*)/i.exec(error)?.[1] ?? '') : error.trim()
  if (!isObject(error)) return ''
  const words = [error.error, error.message, error.detail, error.msg]
    .map(wordsOf)
    .filter(Boolean)
    .join(': ')
  const raw = isObject(error.metadata) && error.metadata.raw
  if (typeof raw === 'string') return `${words}: ${wordsOf(parse(raw))}`
  return words && Array.isArray(error.loc) ? `${error.loc.join('.')}: ${words}` : words
}

function statusIn(error: unknown): number | undefined {
  if (!isObject(error)) return undefined
  const own = [error.code, error.status, error.status_code]
    .map(Number)
    .find((code) => Number.isInteger(code) && code >= 400 && code < 600)
  return own ?? statusIn(error.error)
}

function retryAfterMs({ headers, message }: Refusal, now: number): number | undefined {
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
  words: string,
  status: number | undefined,
  fullness: number,
): [Failure['code'], boolean] {
  if (status === 402 || QUOTA.test(body)) return ['QUOTA', false]
  if (status === 401 || status === 403) return ['AUTHENTICATION', false]
  // Before overflow, since rate limits speak of tokens too. A request above the whole allowance never passes.
  if (status === 429 || RATE_LIMIT.test(body))
    return ['RATE_LIMITED', !/request too large/i.test(body)]
  if (BAD_SAMPLE.test(body)) return ['PROVIDER_ERROR', true]
  if (OVERFLOW.test(body)) return ['CONTEXT_OVERFLOW', false]
  if (fullness >= NEAR_WINDOW && (status === 413 || (status === 400 && !words)))
    return ['CONTEXT_OVERFLOW', false]
  if (BAD_KEY.test(body)) return ['AUTHENTICATION', false]
  if (status === undefined)
    return BAD_REQUEST.test(body) ? ['BAD_REQUEST', false] : ['PROVIDER_ERROR', true]
  if (status === 408) return ['TIMEOUT', true]
  return status >= 500 || [409, 425, 498].includes(status)
    ? ['PROVIDER_ERROR', status !== 501]
    : ['BAD_REQUEST', false]
}

/** `fullness` is the share of the context window that the request is thought to fill. */
export function classify(refusal: Refusal, fullness: number, now: number = Date.now()): Failure {
  const error = parse(refusal.message)
  const status = refusal.status ?? statusIn(error)
  const words = wordsOf(error)
  const [code, retryable] = kindOf(refusal.message, words, status, fullness)
  const wait = retryAfterMs(refusal, now)
  const moved = refusal.headers.location && `moved to ${refusal.headers.location}`
  const said = (
    moved ||
    words ||
    (typeof error === 'string' ? '' : refusal.message) ||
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
