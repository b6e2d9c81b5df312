import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { AFFINITY_MS, CallPicker } from './call-picker.ts'

/** A call for each letter, whose tenant it is, queued a millisecond apart. */
const callsOf = (tenants: string[]) =>
  tenants.map((tenant, index) => ({
    session: { tenant, id: 's', uid: `${index}` },
    callId: 'c',
    queuedAt: index,
  }))

test('every call gets exactly one ticket: tenants in rotation, and oldest first within each', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...'aaaaabbc'), { maxLength: 40 }),
      fc.boolean(),
      (tenants, relist) => {
        const calls = callsOf(tenants)
        const picker = new CallPicker()
        const picked: typeof calls = []
        picker.update(calls)
        for (const ticket of calls) {
          // A worker takes a moment to go on record, so a new list may still have what was picked.
          if (relist) picker.update(calls)
          const { call, repeated } = picker.pick(ticket, 700, 'worker')!
          expect(repeated).toBe(false)
          const own = (some: typeof calls, tenant: string) =>
            some.filter(({ session }) => session.tenant === tenant)
          expect(call).toBe(
            own(calls, call.session.tenant)[own(picked, call.session.tenant).length],
          )
          picked.push(call)
          for (const tenant of new Set(tenants)) {
            const stillWaits = own(picked, tenant).length < own(calls, tenant).length
            if (stillWaits)
              expect(
                own(picked, call.session.tenant).length - own(picked, tenant).length,
              ).toBeLessThanOrEqual(1)
          }
        }
        for (const ticket of calls) expect(picker.pick(ticket, 700, 'worker')).toBeUndefined()
      },
    ),
    { seed: 13 },
  )
})

test("a recent call may be running already, so it is picked only ahead of another tenant's, and marked as contested", () => {
  const [sibling, ticket, other] = callsOf(['a', 'a', 'b'])
  const picker = new CallPicker()
  picker.update([sibling, ticket, other])
  expect(picker.pick(ticket, 200, 'worker')).toMatchObject({ call: other, contestedUntil: 602 })
  expect(picker.pick(other, 200, 'worker')).toMatchObject({
    call: ticket,
    contestedUntil: undefined,
  })
  expect(picker.pick(other, 200, 'worker')).toBeUndefined()
  expect(picker.pick(other, 700, 'worker')).toMatchObject({
    call: sibling,
    contestedUntil: undefined,
  })
})

test('among calls of the same age, a ticket gets its own', () => {
  const calls = callsOf([...'aaa']).map((call) => ({ ...call, queuedAt: 0 }))
  const picker = new CallPicker()
  picker.update(calls)
  expect(picker.pick(calls[2], 700, 'worker').call).toBe(calls[2])
})

test('a call whose worker never went on record is picked again, as a repeat', () => {
  const [call] = callsOf(['a'])
  const picker = new CallPicker()
  expect(picker.pick(call, 300, 'worker')).toEqual({ call, repeated: false })
  expect(picker.recall(call)?.call).toBe(call)
  expect(picker.pick(call, 5000, 'worker')).toEqual({ call, repeated: true })
})

test("a worker gets a tenant's call that it has the workspace for, unless an older one has waited much longer", () => {
  const pickedWith = (queuedAt: number) => {
    const [theirs, ours] = callsOf(['a', 'a'])
    const picker = new CallPicker()
    picker.update([
      { ...theirs, home: { worker: 'other', pinned: false } },
      { ...ours, queuedAt, home: { worker: 'worker', pinned: false } },
    ])
    return picker.pick(theirs, 10_000, 'worker')?.call.home.worker
  }
  expect([pickedWith(AFFINITY_MS), pickedWith(AFFINITY_MS + 1)]).toEqual(['worker', 'other'])
})

test('pinned calls go only to their own worker, with tenants in rotation', () => {
  const calls = callsOf([...'aaab'])
  const picker = new CallPicker()
  picker.update(calls.map((call) => ({ ...call, home: { worker: 'home', pinned: true } })))
  expect(picker.pick(calls[0], 700, 'other')).toBeUndefined()
  const offered = calls.map(() => {
    const call = picker.nextPinned(700).get('home')!
    picker.taken(call, 700)
    return call.session.tenant
  })
  expect(offered).toEqual([...'baaa'])
  expect(picker.nextPinned(700).size).toBe(0)
})

test('a call that has lost its worker can be picked again at once', () => {
  const [call] = callsOf(['a'])
  const picker = new CallPicker()
  picker.pick(call, 700, 'worker')
  expect(picker.pick(call, 701, 'other')).toBeUndefined()
  expect(picker.pick({ ...call, losses: 1 }, 701, 'other')?.call).toMatchObject(call)
})
