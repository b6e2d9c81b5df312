import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergeText } from './merge-text.ts'

const text = fc
  .array(fc.constantFrom('a\n', 'b\n', 'c\r\n', '\n', 'd'))
  .map((parts) => parts.join(''))
const options = { seed: 7, numRuns: 40 }

test('an edit on one side, or the same edit on both, is the result', () =>
  fc.assert(
    fc.asyncProperty(text, text, async (base, edited) => {
      const merges = [
        mergeText(base, base, edited),
        mergeText(base, edited, base),
        mergeText(base, edited, edited),
      ]
      expect(await Promise.all(merges)).toEqual([edited, edited, edited])
    }),
    options,
  ))

test('edits with a line between them are both kept', () =>
  fc.assert(
    fc.asyncProperty(text, text, async (top, bottom) => {
      const page = (a: string, b: string) => `${a}\nmiddle\n${b}`
      expect(await mergeText(page('1', '2'), page(top, '2'), page('1', bottom))).toBe(
        page(top, bottom),
      )
    }),
    options,
  ))

test.each([
  ['the same line', '1\nx\n3\n', '1\ny\n3\n'],
  ['adjacent lines', 'x\n2\n3\n', '1\ny\n3\n'],
  ['the end', '1\n2\n3\nx\n', '1\n2\n3\ny\n'],
  ['a line that the other deletes', '1\n3\n', '1\ny\n3\n'],
])('different edits of %s conflict', async (_, ours, theirs) => {
  expect(await mergeText('1\n2\n3\n', ours, theirs)).toBeUndefined()
})
