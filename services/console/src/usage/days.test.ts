import { expect, test } from 'vitest'
import { daysIn, rangeNamed } from './days.ts'

test('a named range is counted in UTC, across the ends of months and years', () => {
  const at = (name: string, now: string) => Object.values(rangeNamed(name, Date.parse(now)))
  expect(at('7', '2028-03-02T23:30:00-05:00')).toEqual(['2028-02-26', '2028-03-03'])
  expect(at('last-month', '2028-03-31')).toEqual(['2028-02-01', '2028-02-29'])
  expect(at('last-month', '2028-01-01')).toEqual(['2027-12-01', '2027-12-31'])
  expect(at('1e9', '2028-01-30')).toEqual(['2028-01-01', '2028-01-30'])
})

test('a range that is reversed, too long or not made of days has no days', () => {
  expect(daysIn({ from: '2028-02-28', to: '2028-03-01' })).toHaveLength(3)
  for (const from of ['2028-03-02', '0002-01-01', 'soon'])
    expect(daysIn({ from, to: '2028-03-01' })).toEqual([])
})
