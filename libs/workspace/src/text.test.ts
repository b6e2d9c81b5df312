import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeText, FileDecoder } from './text.ts'

test('UTF-8 with stray Windows-1252 bytes is read right, wherever its chunks end', () => {
  const piece = fc.oneof(
    fc.constantFrom('a', 'é', '€', '😀', '\n').map((text) => ({ text, bytes: Buffer.from(text) })),
    fc.constantFrom(
      { text: '’', bytes: Buffer.of(0x92) },
      { text: 'é ', bytes: Buffer.of(0xe9, 0x20) },
    ),
  )
  fc.assert(
    fc.property(fc.array(piece), fc.integer({ min: 1, max: 5 }), (pieces, size) => {
      const bytes = Buffer.concat(pieces.map(({ bytes }) => bytes))
      const decoder = new FileDecoder()
      let text = ''
      for (let at = 0; at < bytes.length; at += size)
        text += decoder.decode(bytes.subarray(at, at + size))
      expect(text + decoder.end()).toBe(pieces.map(({ text }) => text).join(''))
    }),
    { seed: 1 },
  )
})

test('no bytes are lost, and only valid UTF-8 is read as UTF-8', () => {
  const byte = fc.constantFrom(0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xc1, 0xe0, 0xed, 0xf0, 0xf4)
  fc.assert(
    fc.property(fc.array(byte), (bytes) => {
      expect(decodeText(Buffer.from(bytes))).not.toContain('\uFFFD')
    }),
    { seed: 1, numRuns: 1000 },
  )
})

test.each(['\xef\xbb\xbfcafe\xe9', '\xfe\xff\0c\0a\0f\0e\0\xe9', 'c\0a\0f\0e\0\xe9\0'])(
  '%j is read without its byte order mark',
  (bytes) => {
    expect(decodeText(Buffer.from(bytes, 'latin1'))).toBe('cafeé')
  },
)
