import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { contentOf, fileIn, readAttachment, splitContent } from './attachments.ts'

test('a text file comes out of a message as it went in', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constant('\n</file>\n<file name="b">\n'))
  return fc.assert(
    fc.asyncProperty(text, text, async (name, body) => {
      const file = { id: 1, name, size: body.length, text: body }
      const { text: typed, attached } = splitContent(await contentOf('See this', [file]))
      expect([typed, ...attached.map(fileIn)]).toEqual(['See this', { name, text: body }])
    }),
    { seed: 22 },
  )
})

test.each([
  ['UTF-8 with a byte order mark', [0xef, 0xbb, 0xbf, 0xc3, 0xa9]],
  ['UTF-16', [0xfe, 0xff, 0, 0xe9]],
  ['Windows-1252', [0xe9]],
])('a file in %s is read as text', async (_, bytes) => {
  const file = new File([Uint8Array.from(bytes)], 'a.png', { type: 'image/png' })
  expect(await readAttachment(file)).toMatchObject({ text: 'é' })
})

test.each([
  ['%PDF-1.7', '“a” is not text'],
  [new Uint8Array(13 * 2 ** 20), '“a” is larger than the 12 MB'],
])('a file that a message cannot carry is refused by name', async (data, message) => {
  await expect(readAttachment(new File([data], 'a'))).rejects.toThrow(message)
})
