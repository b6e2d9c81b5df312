import { expect, test } from 'vitest'
import { SlotOffers } from './slot-offers.ts'

function offered() {
  const clock = { now: 0 }
  const offers = new SlotOffers(() => clock.now)
  return { clock, offers, token: offers.make('refund', { needsClaim: true }).token }
}

test('a token starts one call, and cannot be withdrawn after that', () => {
  const { offers, token } = offered()
  expect([offers.redeem(token), offers.redeem(token), offers.withdraw(token)]).toEqual([
    true,
    false,
    false,
  ])
})

test.each([
  ['a withdrawal', ({ offers, token }) => offers.withdraw(token)],
  ['a cancel', ({ offers }) => offers.noteCancel()],
  ['a freeze', ({ clock }) => (clock.now += 10_000)],
])('after %s, a token starts no call, and its claim can be returned', (_, happen) => {
  const worker = offered()
  happen(worker)
  expect(worker.offers.redeem(worker.token)).toBe(false)
  expect(worker.offers.withdraw(worker.token)).toBe(true)
})

test('no slot is offered just after a call has waited for one', () => {
  const { clock, offers } = offered()
  offers.noteContention()
  expect(offers.make('refund', { needsClaim: false })).toBeUndefined()
  clock.now += 1000
  expect(offers.make('refund', { needsClaim: false })).toEqual({ kind: 'refund' })
})
