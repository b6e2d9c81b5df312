import { MB } from '@drover/contracts/limits'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Allowance, StreamsConfig, sizesOf } from './streams.ts'

const DEFAULTS = StreamsConfig.parse({})
const account = (limits: Partial<Allowance>): Allowance => ({
  total: Infinity,
  free: Infinity,
  perStream: Infinity,
  requiresSizes: false,
  ...limits,
})

test('an account that has room for the default sizes gets them', () => {
  expect(sizesOf(DEFAULTS, account({ total: 1536 * MB }))).toEqual({
    work: -1,
    events: 1024 * MB,
    requests: 256 * MB,
    replies: 256 * MB,
  })
})

test('the streams fit any account, and a size that is given is kept', () => {
  const megabytes = (min: number, max: number) => fc.integer({ min, max }).map((size) => size * MB)
  const limits = fc.record({
    total: megabytes(100, 4000),
    perStream: megabytes(50, 2000),
    requiresSizes: fc.boolean(),
  })
  const given = fc.option(fc.integer({ min: 1, max: 50 }), { nil: undefined })
  fc.assert(
    fc.property(limits, given, (limits, maxMegabytes) => {
      const sizes = sizesOf(StreamsConfig.parse({ replies: { maxMegabytes } }), account(limits))
      const all = Object.values(sizes)
      expect(all.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(limits.total)
      expect(Math.max(...all)).toBeLessThanOrEqual(limits.perStream)
      expect(Math.min(...all) > 0).toBe(limits.requiresSizes)
      if (maxMegabytes) expect(sizes.replies).toBe(maxMegabytes * MB)
    }),
    { seed: 1 },
  )
})
