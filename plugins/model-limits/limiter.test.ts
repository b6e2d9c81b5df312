import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Limiter } from './limiter.ts'
import { LocalCounter } from './local-counter.ts'
import type { Reservation } from './reservation.ts'

const reservation = (limit: object, tokens = 0, id = ''): Reservation => ({
  id,
  buckets: [{ name: 'b', ...limit }],
  tokens,
  queuedAt: 0,
})

test('no window ever holds more requests or tokens than the limit, unless one call is larger than all of it', async () => {
  const calls = fc.array(
    fc.record({ gap: fc.nat(600), tokens: fc.integer({ min: 1, max: 150 }) }),
    { maxLength: 60 },
  )
  await fc.assert(
    fc.property(calls, (calls) => {
      const count = new LocalCounter(1000)
      const granted: { at: number; tokens: number }[] = []
      let now = 0
      for (const { gap, tokens } of calls) {
        now += gap
        const recent = granted.filter(({ at }) => at > now - 1000)
        const fits =
          recent.length === 0 ||
          (recent.length < 3 && recent.reduce((sum, call) => sum + call.tokens, tokens) <= 100)
        const next = reservation({ requests: 3, tokens: 100 }, tokens)
        expect(count.allows(next, now)).toBe(fits)
        if (!fits) continue
        count.reserve(next, now)
        granted.push({ at: now, tokens })
      }
    }),
    { seed: 5 },
  )
})

test('calls enter in the order that they came, and one that is cancelled gives up its place', async () => {
  const limiter = new Limiter(undefined, new LocalCounter(1000), () => {})
  const cancel = new AbortController()
  const entered: string[] = []
  const all = ['a', 'b', 'c', 'd'].map(async (id) => {
    const mine = reservation({ concurrency: 1 }, 0, id)
    try {
      await limiter.acquire(mine, id === 'b' ? cancel.signal : new AbortController().signal)
      entered.push(id)
      cancel.abort()
      await new Promise(setImmediate)
    } finally {
      limiter.release(mine, 0)
    }
  })
  expect((await Promise.allSettled(all)).map(({ status }) => status)).toEqual([
    'fulfilled',
    'rejected',
    'fulfilled',
    'fulfilled',
  ])
  expect(entered).toEqual(['a', 'c', 'd'])
})
