import { stamp } from '@drover/contracts/events'
import { snapshotOf, stateAtTurnEnd } from '@drover/session/snapshot'
import { evolve, fold, INITIAL_STATE } from '@drover/session/state'
import { expect, test } from 'vitest'
import { SEEDS, World } from './world.ts'

const logOf = (drafts) => stamp(drafts, 's', 0, '2030-01-01T00:00:00.000Z')
const readerOf =
  (log) =>
  async ({ after, until, types }: any) =>
    log.slice(after, until).filter(({ type }) => !types || types.includes(type))
const added = (id, mode = 'followup') => ({ type: 'inbox/added', data: { id, mode, content: id } })
const times = <T>(count: number, make: (id: string) => T) =>
  Array.from({ length: count }, (_, index) => make(`${index}`))

test('at every turn of a disturbed session, the snapshot gives the state that folding the whole log does', async () => {
  const seen = new Set<string>()
  for (let seed = 1; seed <= SEEDS; seed++) {
    const world = new World(1000 + seed)
    await world.run(6)
    const { log } = world
    let state = INITIAL_STATE
    for (const event of log) {
      state = evolve(state, event)
      if (event.type !== 'turn/end') continue
      expect(
        await stateAtTurnEnd(event.seq, readerOf(log)),
        `seed ${seed}, seq ${event.seq}`,
      ).toEqual(state)
      for (const { mode } of state.inbox) seen.add(mode)
      seen.add(log[state.headerSeq - 1]?.type ?? 'no header')
      if (state.compact) seen.add('compact')
      if (state.abridged) seen.add('abridged')
    }
    expect(fold(log)).toEqual(state)
  }
  expect([...seen].sort().join()).toBe(
    'abridged,compact,compaction/applied,followup,inject,request/header,steer',
  )
})

test('a snapshot stays small however many followups wait', () => {
  expect(JSON.stringify(snapshotOf(fold(logOf(times(10_000, added))))).length).toBeLessThan(200)
})

test('a snapshot is not used if another loop took the followups out of order', async () => {
  const before = [
    added('a'),
    added('b'),
    added('c'),
    { type: 'user/message', data: { id: 'b', content: 'b' } },
  ]
  const log = logOf([
    ...before,
    { type: 'turn/end', data: { turn: 1, snapshot: snapshotOf(fold(logOf(before))) } },
  ])
  expect(await stateAtTurnEnd(5, readerOf(log))).toBeUndefined()
})

/** Work that grows with the square of the size would look at each item thousands of times. */
test('a fold looks at each waiting message and each call a few times', () => {
  const COUNT = 2000
  let looks = 0
  const watched = (item, key: string) => {
    const value = item[key]
    return Object.defineProperty(item, key, { get: () => ++looks && value })
  }
  const inbox = times(COUNT, (id) => watched({ id, mode: 'steer', content: '', seq: 1 }, 'id'))
  const calls = times(COUNT, (callId) => watched({ callId, name: 't', status: 'queued' }, 'callId'))
  const open = fold(logOf([{ type: 'turn/start', data: { turn: 1 } }]))
  const step = { number: 1, failures: [], ended: false, reply: { text: '', calls } }
  const events = [
    ...times(COUNT, (id) => ({ type: 'user/message', data: { id, content: '' } })).reverse(),
    ...times(COUNT, (callId) => ({ type: 'tool/result', data: { callId, content: '' } })).reverse(),
  ]
  const state = fold(logOf(events), { ...open, inbox, turn: { ...open.turn!, step } })
  expect([
    state.inbox,
    new Set(state.turn?.step?.reply?.calls.map(({ status }) => status)),
  ]).toEqual([[], new Set(['closed'])])
  expect(looks).toBeLessThan(20 * COUNT)
})
