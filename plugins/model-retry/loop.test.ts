import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Config, countFailures, recover } from './loop.ts'

const policy = Config.parse({})
const failure = (code: string, retryable: boolean, retryAfterMs?: number) => ({
  code,
  message: '',
  retryable,
  retryAfterMs,
})
const outage = failure('PROVIDER_ERROR', true)
const times = (count: number, what = outage) => Array.from({ length: count }, () => what)

test('the wait doubles, and the sixth failure ends the turn', () => {
  const waits = [1, 2, 3, 4, 5, 6].map((count) => recover(times(count), 0, policy, 1))
  expect(waits).toEqual([
    ...[500, 1000, 2000, 4000, 8000].map((delayMs) => ({ kind: 'retry', delayMs })),
    { kind: 'fail' },
  ])
})

test('a short Retry-After is waited out in full, and a long one is not waited for', () => {
  expect(recover([failure('RATE_LIMITED', true, 2000)], 0, policy, 0)).toEqual({
    kind: 'retry',
    delayMs: 2000,
  })
  expect(recover([failure('RATE_LIMITED', true, 14_400_000)], 0, policy, 0)).toEqual({
    kind: 'fail',
  })
})

test('a model that replies with nothing is asked three times', () => {
  const kinds = [2, 3].map(
    (count) => recover(times(count, failure('EMPTY_REPLY', true)), 0, policy, 0).kind,
  )
  expect(kinds).toEqual(['retry', 'fail'])
})

test('a fallback is tried at once, with attempts of its own', () => {
  const quota = failure('QUOTA', false)
  expect(recover([quota], 1, policy, 0)).toEqual({ kind: 'retry' })
  expect(recover([quota, ...times(5)], 1, policy, 0).kind).toBe('retry')
  expect(recover([quota, ...times(6)], 1, policy, 0).kind).toBe('fail')
})

test('every run of failures ends, and neither a lost gateway nor an overflow counts towards that', async () => {
  const real = fc.constantFrom(
    outage,
    failure('EMPTY_REPLY', true),
    failure('BAD_REQUEST', false),
    failure('TIMEOUT', true),
  )
  await fc.assert(
    fc.property(fc.array(real, { minLength: 18, maxLength: 18 }), (failures) => {
      expect(recover(failures, 2, policy, 0).kind).toBe('fail')
      const noisy = failures.flatMap((one) => [
        failure('INTERRUPTED', true),
        one,
        failure('CONTEXT_OVERFLOW', false),
      ])
      expect(countFailures(noisy, policy)).toEqual(countFailures(failures, policy))
    }),
    { seed: 5 },
  )
})
