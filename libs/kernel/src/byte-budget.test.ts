import { setImmediate as settle } from 'node:timers/promises'
import { LIMITS, MB } from '@drover/contracts/limits'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ByteBudget } from './byte-budget.ts'

test('small work goes on while the budget is full and has waiters', async () => {
  const budget = new ByteBudget(MB)
  await budget.lease('a').acquire(MB)
  void budget.lease('a').acquire(MB)
  expect(budget.lease('a').tryAcquire(LIMITS.smallBytes)).toBe(true)
  expect(budget.lease('a').tryAcquire(LIMITS.smallBytes + 1)).toBe(false)
})

test('leases never hold more than the budget, and all of it comes back, in whatever order they are used', async () => {
  const step = fc.tuple(fc.nat(5), fc.constantFrom('acquire', 'tryAcquire', 'release', 'settle'))
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 40 }), async (steps) => {
      const budget = new ByteBudget(3 * MB, { perTenant: 2 * MB })
      const leases = [...'aaabbb'].map((tenant) => budget.lease(tenant))
      const waits: unknown[] = []
      const held = (from: number, to: number) =>
        leases.slice(from, to).filter((lease) => lease.held).length
      for (const [index, action] of steps) {
        if (action === 'settle') await settle()
        else waits.push(leases[index][action](MB))
        expect([held(0, 6) <= 3, held(0, 3) <= 2, held(3, 6) <= 2]).toEqual([true, true, true])
      }
      for (const lease of leases) lease.release()
      await Promise.all(waits)
      expect([budget.lease('a').tryAcquire(2 * MB), budget.lease('b').tryAcquire(MB)]).toEqual([
        true,
        true,
      ])
    }),
    { seed: 1 },
  )
})
