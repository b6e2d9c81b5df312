import { MB } from '@drover/contracts/limits'
import { ByteBudget } from '@drover/kernel/byte-budget'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { LogPages } from './log-pages.ts'

const session = { tenant: 'default', id: 'log', uid: 'uid' }
const range = (after: number, until: number) =>
  Array.from({ length: until - after }, (_, index) => after + index + 1)

/** An event is its seq. A page ends early after `fitting` of them. */
function storeOf(fitting: number, fails = (_after: number) => false) {
  const reads: number[] = []
  async function ask(_about: unknown, _method: unknown, { after, until }: any): Promise<any> {
    reads.push(after)
    if (fails(after)) throw new Error('the store is away')
    const end = Math.min(until, after + fitting)
    return { json: JSON.stringify(range(after, end)), next: end < until ? end : null }
  }
  const metered = (): any => ({
    page: (session: unknown, options: unknown) => ask(session, undefined, options),
  })
  return { ask, metered, reads }
}

test('a reader gets every event up to the head once, however the log grows and its pages are cut', async () => {
  const growths = fc.array(fc.nat(2500), { minLength: 1, maxLength: 4 })
  await fc.assert(
    fc.asyncProperty(
      growths,
      fc.constantFrom(300, 1000, 5000),
      fc.constantFrom(700, 1000),
      async (growths, limit, fitting) => {
        const pages = new LogPages(storeOf(fitting))
        const got: number[] = []
        let head = growths.pop()!
        for (
          let after: number | null = 0;
          after !== null;
          head += after === null ? 0 : (growths.pop() ?? 0)
        ) {
          const page = await pages.read(session, head, after, limit)
          const items = JSON.parse(page.json)
          expect(items.length).toBeLessThanOrEqual(Math.min(limit, 1000))
          got.push(...items)
          after = page.next
        }
        expect(got.join()).toBe(range(0, head).join())
      },
    ),
    { seed: 1 },
  )
})

test('the next pages are read before they are asked for, and again if that failed', async () => {
  let away = true
  const store = storeOf(1000, (after) => away && after === 2000)
  const pages = new LogPages(store)
  await pages.read(session, 3000, 0, 1000)
  await pages.read(session, 3000, 1000, 1000)
  expect(store.reads).toEqual([0, 1000, 2000])
  away = false
  expect(await pages.read(session, 3000, 2000, 1000)).toEqual({
    json: JSON.stringify(range(2000, 3000)),
    next: null,
  })
})

test('a full page skips the metered read only while its tenant has memory for it', async () => {
  const store = storeOf(1000)
  let metered = 0
  const pages = new LogPages({ ...store, metered: () => ++metered && store.metered() })
  const budget = new ByteBudget(8 * MB)
  const read = () => pages.read(session, 1001, 1, 1000, budget.lease('default'))
  await Promise.all(Array.from({ length: 50 }, read))
  expect(metered).toBe(46)
})
