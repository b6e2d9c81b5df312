import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ReadShares } from './read-shares.ts'

const settle = () => new Promise(setImmediate)

test('whatever three tenants hold, a fourth gets a connection at once, and none is ever leaked', async () => {
  const step = fc.oneof(fc.constantFrom('a', 'b', 'c'), fc.nat())
  const property = fc.asyncProperty(fc.array(step, { maxLength: 60 }), async (steps) => {
    const shares = new ReadShares(10)
    const held: (() => void)[] = []
    const asked: Promise<unknown>[] = []
    for (const step of steps) {
      if (typeof step === 'string')
        asked.push(shares.acquire(step, 60_000).then((release) => held.push(release)))
      else held.splice(step % held.length, 1)[0]?.()
      await settle()
      expect(held.length).toBeLessThanOrEqual(7)
      const newcomer = await Promise.race([shares.acquire('newcomer', 60_000), settle()])
      expect(newcomer).toBeTypeOf('function')
      newcomer()
    }
    for (; held.length > 0; await settle()) held.pop()?.()
    await Promise.all(asked)
    const lone = await Promise.all(Array.from({ length: 6 }, () => shares.acquire('a', 0)))
    expect(lone.map(Boolean)).toEqual([true, true, true, true, true, false])
  })
  await fc.assert(property, { seed: 1, numRuns: 50 })
})
