import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { pageOf } from './read-whole.ts'

test('pages add up to the text, and split no character', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\n', '😀'), minLength: 1, maxLength: 200 })
  await fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 50 }), (whole, limit) => {
      let read = ''
      while (read.length < whole.length) {
        const [, page] = /^(.+)\n\[Characters[^\n]*\]$/s.exec(
          pageOf(whole, { offset: read.length, limit }),
        )!
        expect(page!.isWellFormed()).toBe(true)
        read += page
      }
      expect(read).toBe(whole)
    }),
    { seed: 1 },
  )
})

test('a search starts at the line of the match, or shortly before it in a very long line', () => {
  expect(pageOf('one\ntwo needle\nthree', { offset: 0, limit: 100, find: 'needle' })).toMatch(
    /^two needle\nthree/,
  )
  expect(pageOf(`${'x'.repeat(9000)}needle`, { offset: 0, limit: 40, find: 'needle' })).toMatch(
    /^x{10}needle/,
  )
  expect(pageOf('needle', { offset: 1, limit: 100, find: 'needle' })).toContain('No match')
})
