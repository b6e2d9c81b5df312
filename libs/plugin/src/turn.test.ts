import { expect, test } from 'vitest'
import { skips, skipWhen } from './turn.ts'

test('one listener can be added twice, with a condition each time', () => {
  const listener = (_, next) => next()
  const [idle, busy] = [skipWhen(() => true, listener), skipWhen(() => false, listener)]
  expect([idle, busy, listener].map((added) => skips(added, {}))).toEqual([true, false, false])
})
