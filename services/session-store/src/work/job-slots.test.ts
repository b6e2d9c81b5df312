import { expect, test } from 'vitest'
import { JobSlots } from './job-slots.ts'

test('free slots are split evenly, and a tenant gets no more than its limit', () => {
  const slots = new JobSlots({ total: 10, perTenant: 4 })
  expect(slots.share(new Set(['a']), [])).toEqual([{ tenant: 'a', count: 4 }])
  expect(slots.share(new Set(['a', 'b']), ['a', 'a', 'a'])).toEqual([
    { tenant: 'b', count: 4 },
    { tenant: 'a', count: 1 },
  ])
  expect(slots.share(new Set(['c']), Array(10).fill('other'))).toEqual([])
})

test.each([1, 2, 3, 7])(
  'with %i slots for 20 tenants, none is served twice before all are served once',
  (total) => {
    const slots = new JobSlots({ total, perTenant: total })
    const tenants = new Set(Array.from({ length: 20 }, (_, index) => `t${index}`))
    const served: string[] = []
    while (served.length < 60) {
      const shares = slots.share(tenants, [])
      expect(shares.map(({ count }) => count)).toEqual(Array(total).fill(1))
      served.push(...shares.map(({ tenant }) => tenant))
    }
    for (const start of [0, 20, 40])
      expect(new Set(served.slice(start, start + 20))).toEqual(tenants)
  },
)
