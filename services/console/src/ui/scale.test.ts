import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ticksFor } from './scale.ts'

test('an axis of counts has 2 to 5 whole ticks, and its top is the first to reach the maximum', () => {
  const property = fc.property(fc.nat(), (max) => {
    const ticks = ticksFor(max, 1)
    expect(ticks.length >= 2 && ticks.length <= 5 && ticks.every(Number.isInteger)).toBe(true)
    expect(ticks.find((tick) => tick > 0 && tick >= max)).toBe(ticks.at(-1))
  })
  fc.assert(property, { seed: 1, examples: [[0], [1], [4], [5], [1000]] })
})
