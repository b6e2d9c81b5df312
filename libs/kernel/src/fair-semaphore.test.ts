import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { FairSemaphore } from './fair-semaphore.ts'

const settle = () => new Promise(setImmediate)

test('tenants are served in rotation, however many requests each has', async () => {
  const semaphore = new FairSemaphore(1)
  let order = ''
  await Promise.all([...'aaaaabbc'].map((tenant) => semaphore.run(tenant, () => (order += tenant))))
  expect(order).toBe('abcabaaa')
})

test('a tenant at its limit holds up no other', async () => {
  const semaphore = new FairSemaphore(10, { perTenant: 8 })
  await semaphore.acquire('a', { weight: 100 })
  void semaphore.acquire('a')
  expect(semaphore.waiting('a')).toBe(1)
  expect(semaphore.tryAcquire('b', 2)).toBeDefined()
  expect(semaphore.tryAcquire('b')).toBeUndefined()
})

test('an aborted wait lets the requests behind it through', async () => {
  const semaphore = new FairSemaphore(10)
  await semaphore.acquire('a', { weight: 5 })
  const controller = new AbortController()
  const large = semaphore.acquire('b', { weight: 10, signal: controller.signal })
  const small = semaphore.acquire('b')
  controller.abort(new Error('gave up'))
  await expect(large).rejects.toThrow('gave up')
  await small
  expect(semaphore.waiting('b')).toBe(0)
})

test('in any order of releases, the limits hold and every request is served', async () => {
  const request = fc.record({
    tenant: fc.constantFrom('a', 'b', 'c'),
    weight: fc.integer({ min: 1, max: 7 }),
    pick: fc.nat(),
  })
  await fc.assert(
    fc.asyncProperty(fc.array(request, { maxLength: 30 }), async (requests) => {
      const semaphore = new FairSemaphore(10, { perTenant: 7 })
      const held: { tenant: string; weight: number; release(): void }[] = []
      const total = (some: typeof held) => some.reduce((sum, { weight }) => sum + weight, 0)
      for (const { tenant, weight } of requests)
        void semaphore
          .acquire(tenant, { weight })
          .then((release) => held.push({ tenant, weight, release }))
      for (const { pick } of requests) {
        await settle()
        expect(held).not.toEqual([])
        expect(total(held)).toBeLessThanOrEqual(10)
        for (const own of Map.groupBy(held, ({ tenant }) => tenant).values())
          expect(total(own)).toBeLessThanOrEqual(7)
        const [{ release }] = held.splice(pick % held.length, 1)
        release()
        release()
      }
    }),
    { seed: 11 },
  )
})
