import type { AgentEntry } from '@drover/contracts/stored-agents'
import { expect, test } from 'vitest'
import { currentVersion, firstVersion } from './traffic.ts'

const entry = (weights?: AgentEntry['weights']): AgentEntry => ({
  name: 'a',
  extends: 'base',
  version: 3,
  weights,
  bases: [{ from: 1, extends: 'base' }],
})
const draws = Array.from({ length: 1000 }, (_, at) => (at + 0.5) / 1000)
const session = (version: number, draw?: number) => ({ name: 'a', extends: 'base', version, draw })

test('new sessions are divided by weight, and a version of weight 0 gets none', () => {
  const sides = Map.groupBy(draws, (draw) => firstVersion(entry({ 1: 9, 2: 0, 3: 1 }), draw))
  expect([...sides].map(([version, { length }]) => [version, length])).toEqual([
    [1, 900],
    [3, 100],
  ])
  expect(firstVersion(entry(), 0)).toBe(3)
})

test('a session stays on its side while that has any share, and a pinned one always does', () => {
  for (const draw of draws) {
    const ref = session(firstVersion(entry({ 1: 90, 2: 10 }), draw), draw)
    expect(currentVersion(entry({ 1: 1, 2: 99 }), ref)).toBe(ref.version)
    expect(currentVersion(entry({ 1: 100, 2: 0 }), ref)).toBe(1)
    expect(currentVersion(entry(), ref)).toBe(3)
  }
  expect(currentVersion(entry({ 1: 100 }), session(2))).toBe(2)
})

test('a session never moves to a version with another base', () => {
  const bases = [...entry().bases, { from: 3, extends: 'other' }]
  expect(currentVersion({ ...entry(), bases }, session(1, 0.5))).toBe(2)
  expect(currentVersion({ ...entry({ 3: 100 }), bases }, session(1, 0.5))).toBe(2)
})
