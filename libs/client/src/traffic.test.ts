import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { trafficOf, withShare } from './traffic.ts'

test('a new version gets its share, and the others keep their proportions', () => {
  const weight = fc.integer({ min: 1, max: 1000 })
  const property = fc.property(weight, weight, fc.nat(99), (first, second, percent) => {
    const before = trafficOf({ weights: { 1: first, 2: second } })
    const after = trafficOf({ weights: withShare(before, 3, percent) })
    expect(after[3] ?? 0).toBeCloseTo(percent)
    expect(after[1]! / after[2]!).toBeCloseTo(first / second)
  })
  fc.assert(property, { seed: 1 })
})

test('a version that would have all the traffic ends the split', () => {
  expect(withShare({ 1: 100 }, 2, 100)).toEqual({})
  expect(withShare({ 2: 100 }, 2, 10)).toEqual({})
})
