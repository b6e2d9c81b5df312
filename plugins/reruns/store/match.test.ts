import { expect, test } from 'vitest'
import { answersOf, type Change, rule, type Situation } from './match.ts'
import { keyOf } from './turn.ts'

const call = (key: string, started: number, seq: number) => ({
  key,
  started,
  result: { seq, time: '' },
})

/** A test fails, an edit follows, and then two subagents write side by side. */
const changes = [4, 7, 8].map((seq): Change => ({ seq, time: '', after: `t${seq}`, cause: 'call' }))
const files = { trees: ['t0', 't4', 't7', 't8'], changes, prepared: true }
const recorded = answersOf(
  [call('test', 1, 2), call('edit', 3, 4), call('a', 5, 7), call('b', 6, 8), call('test', 9, 10)],
  changes,
)
const ruling = (key: string, tree: string, more: Partial<Situation> = {}) =>
  rule({
    answers: recorded.get(key) ?? [],
    files,
    tree,
    repeats: 0,
    usesWorkspace: false,
    mayRun: false,
    hasSetup: false,
    ...more,
  })
const local = { usesWorkspace: true, mayRun: true }

test('a result that depends on the files is given only for the files that it came from', () => {
  expect(ruling('test', 't0', local)).toMatchObject({ answer: { result: { seq: 2 } } })
  expect(ruling('test', 't8', { ...local, repeats: 1 })).toMatchObject({
    answer: { result: { seq: 10 } },
  })
  expect(ruling('test', 't4', local).kind).toBe('run')
  expect(ruling('test', 'other', { usesWorkspace: true }).kind).toBe('diverge')
  expect(ruling('a', 'other').kind).toBe('diverge')
  expect(ruling('test', 'other').kind).toBe('answer')
})

test('calls that ran side by side leave the same files in either order, and when delivered again', () => {
  expect(ruling('a', 't4')).toMatchObject({ tree: 't7' })
  expect(ruling('b', 't7')).toMatchObject({ tree: 't8' })
  expect(ruling('b', 't4')).toMatchObject({ tree: 't8' })
  expect(ruling('a', 't8')).toMatchObject({ tree: 't8' })
  expect(ruling('edit', 't4', local)).toMatchObject({ kind: 'answer', tree: 't4' })
})

test('a workspace call that is made more often than in the recording runs', () => {
  expect(ruling('edit', 't4', { ...local, repeats: 1 }).kind).toBe('run')
})

test('arguments match whatever their spacing and order, but not with another number', () => {
  const key = (json: string) => keyOf({ name: 'pay', arguments: json })
  expect(key('{"a":1,"b":{"d":2,"c":3}}')).toBe(key(' { "b": {"c":3,"d":2}, "a": 1.0 }'))
  expect(key('{"id":9007199254740993}')).not.toBe(key('{"id":9007199254740992}'))
})
