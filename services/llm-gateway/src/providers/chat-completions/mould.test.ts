import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Mould } from './mould.ts'

const event = (content: string, more = {}) =>
  JSON.stringify({ id: 'a', choices: [{ delta: { content, ...more } }] })

test('text is cut from an event that differs in nothing else, and from no other', () => {
  const mould = Mould.of(event('Hel'), 'content', 'Hel')
  expect(mould?.cut(event('lo é'))).toBe('lo é')
  expect(mould?.cut(event('lo', { refusal: 'no' }))).toBeUndefined()
  expect(mould?.cut(event('a\nb'))).toBeUndefined()
})

test('what is cut is what parsing gives', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '"', '\\', '\n', '}', '"content":', '😀') })
  const agrees = fc.property(
    text,
    text,
    fc.dictionary(text, text, { maxKeys: 1 }),
    (first, second, more) => {
      expect([undefined, second]).toContain(
        Mould.of(event(first), 'content', first)?.cut(event(second, more)),
      )
    },
  )
  await fc.assert(agrees, { seed: 1, numRuns: 2000 })
})
