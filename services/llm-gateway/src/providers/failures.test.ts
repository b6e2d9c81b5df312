import { expect, test } from 'vitest'
import { classify, ProviderError } from './failures.ts'

const NOW = Date.parse('2030-01-01T00:00:00Z')
const refuse = (status: number | undefined, body: unknown, headers = {}, fullness = 0.15) =>
  classify(
    new ProviderError(typeof body === 'string' ? body : JSON.stringify(body), status, headers),
    fullness,
    NOW,
  )
const error = (message: string, more = {}) => ({ error: { message, ...more } })

test.each([
  "This model's maximum context length is 8192 tokens",
  'Your input exceeds the context window of this model',
  'prompt is too long: 210000 tokens > 200000 maximum',
  'The input token count (1200000) exceeds the maximum number of tokens allowed',
  "This model's maximum prompt length is 131072",
  'Please reduce the length of the messages or completion',
  'the request exceeds the available context size',
  'The number of tokens to keep is greater than the context length',
  'input length and `max_tokens` exceed context limit',
  'Range of input length should be [1, 30720]',
])('"%s" is an overflow, as an HTTP error and inside a stream', (message) => {
  const expected = { code: 'CONTEXT_OVERFLOW', retryable: false, message: `400 ${message}` }
  expect(refuse(400, error(message))).toMatchObject(expected)
  expect(refuse(undefined, error(message, { code: 400 }))).toMatchObject(expected)
})

test.each([
  [429, error('Too many tokens: please reduce the length of the messages'), 'RATE_LIMITED', true],
  [
    413,
    error('Request too large on tokens per minute', { code: 'rate_limit_exceeded' }),
    'RATE_LIMITED',
    false,
  ],
  [
    429,
    [error('You exceeded your current quota', { status: 'RESOURCE_EXHAUSTED' })],
    'RATE_LIMITED',
    true,
  ],
  [429, error('You exceeded your current quota', { code: 'insufficient_quota' }), 'QUOTA', false],
  [402, error('Payment needed'), 'QUOTA', false],
  [400, error('Your credit balance is too low'), 'QUOTA', false],
  [401, error('No'), 'AUTHENTICATION', false],
  [400, [error('API key not valid')], 'AUTHENTICATION', false],
  [404, error('No such model'), 'BAD_REQUEST', false],
  [400, error('Failed to call a function', { code: 'tool_use_failed' }), 'PROVIDER_ERROR', true],
  [408, '', 'TIMEOUT', true],
  [529, error('Overloaded'), 'PROVIDER_ERROR', true],
  [undefined, error('Upstream failed', { code: 502 }), 'PROVIDER_ERROR', true],
  [undefined, error('Overloaded', { type: 'overloaded_error' }), 'PROVIDER_ERROR', true],
  [undefined, error('Bad field', { type: 'invalid_request_error' }), 'BAD_REQUEST', false],
])('%s %j is %s', (status, body, code, retryable) => {
  expect(refuse(status, body)).toMatchObject({ code, retryable })
})

test('a refusal that gives no reason is an overflow only near the window', () => {
  const codes = [400, 413].flatMap((status) =>
    [0.15, 0.9].map((fullness) => refuse(status, '', {}, fullness).code),
  )
  expect(codes).toEqual(['BAD_REQUEST', 'CONTEXT_OVERFLOW', 'BAD_REQUEST', 'CONTEXT_OVERFLOW'])
  expect(refuse(400, error('unknown field'), {}, 0.9).code).toBe('BAD_REQUEST')
})

test.each([
  [{ 'retry-after': '2' }, '', 2000],
  [{ 'retry-after': '2', 'retry-after-ms': '1500' }, '', 1500],
  [{ 'retry-after': 'Tue, 01 Jan 2030 00:00:07 GMT' }, '', 7000],
  [{ 'retry-after': 'soon' }, '', undefined],
  [{}, 'Please try again in 1m2.5s.', 62_500],
  [{}, 'Please try again in 20ms.', 20],
  [{}, '{"details":[{"retryDelay": "34s"}]}', 34_000],
])('the wait in %j and %j is %s ms', (headers, body, ms) => {
  expect(refuse(429, body, headers).retryAfterMs).toBe(ms)
})

test.each([
  [{ error: 'model not found' }, '500 model not found'],
  [
    { message: { detail: [{ loc: ['body', 'x'], msg: 'Extra input' }] } },
    '500 body.x: Extra input',
  ],
  [
    error('Provider returned error', { metadata: { raw: '{"message":"bad role"}' } }),
    '500 Provider returned error: bad role',
  ],
  ['<html><title>Bad Gateway</title></html>', '500 Bad Gateway'],
  [{ odd: 1 }, '500 {"odd":1}'],
])("the provider's words are found in %j", (body, message) => {
  expect(refuse(500, body).message).toBe(message)
})

test('a long wait says when it ends', () => {
  expect(refuse(429, error('Slow down'), { 'retry-after': '14400' }).message).toContain(
    'after 2030-01-01T04:00:00.000Z',
  )
})
