import { Output } from '@drover/workspace/output'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Page } from './page.ts'
import { applyEdit, applyWrite } from './text.ts'

const latin1 = (text: string) => Buffer.from(text, 'latin1')
const edited = (bytes: Buffer, old_string: string, new_string: string, replace_all = false) =>
  applyEdit(bytes, { old_string, new_string, replace_all }, 1000).bytes

describe('an edit', () => {
  test.each([
    [
      'keeps a BOM and mixed line endings',
      '\xef\xbb\xbfa\r\nb\r\nc\n',
      'a\nb',
      'x\ny\nz',
      '\xef\xbb\xbfx\r\ny\r\nz\r\nc\n',
    ],
    ['keeps bytes that are not UTF-8', 'n=1\n# \xf1', 'n=1', 'n=2', 'n=2\n# \xf1'],
    ['keeps Windows-1252', 'caf\xe9 \x80', 'café', '“thé”', '\x93th\xe9\x94 \x80'],
    ['keeps UTF-8 with a stray byte', '\xc3\xa9 \x92', 'é', 'è', '\xc3\xa8 \x92'],
    ['adds lines after an unended last one', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['removes a whole line ending', 'a\r\nb\r\n', 'a\n', '', 'b\r\n'],
    ['takes "$&" as text', 'a', 'a', '$&$1', '$&$1'],
    ['keeps UTF-16', '\xfe\xff\0a\0\r\0\n\0b', 'a\nb', 'é\nb', '\xfe\xff\0\xe9\0\r\0\n\0b'],
  ])('%s', (_, before, old, replacement, after) => {
    expect(edited(latin1(before), old, replacement)).toEqual(latin1(after))
  })

  test.each([
    ['NO_MATCH', 'a', 'b', 'c'],
    ['AMBIGUOUS_MATCH', 'aaa', 'aa', 'c'],
    ['NOT_UTF8', 'a\xf1', 'a', '→'],
    ['TOO_LARGE', 'a', 'a', 'b'.repeat(1001)],
  ])('is refused as %s', (code, before, old, replacement) => {
    expect(() => edited(latin1(before), old, replacement)).toThrow(
      expect.objectContaining({ code }),
    )
  })

  test('that misses by an invisible difference shows it', () => {
    expect(() => edited(Buffer.from('a\r\n5\u00a0km\r\nb'), '5 km', '6 km')).toThrow(
      /line 2 .*"5\\u00a0km"$/,
    )
  })

  test('gives what replacing in the plain text gives, in any encoding and with any line ending', async () => {
    const text = fc.string({
      unit: fc.constantFrom('a', 'b', 'é', 'è', '😀', '\n'),
      minLength: 1,
      maxLength: 6,
    })
    const form = fc.tuple(fc.constantFrom('utf8', 'utf16le'), fc.constantFrom('\n', '\r\n', '\r'))
    await fc.assert(
      fc.property(
        text,
        text,
        text,
        text,
        form,
        (head, old, tail, replacement, [encoding, ending]) => {
          fc.pre(old !== replacement)
          const saved = (plain: string) =>
            Buffer.from(`\uFEFF${plain.replaceAll('\n', ending)}`, encoding)
          const plain = `${head}${old}\n${tail}`
          expect(edited(saved(plain), old, replacement, true)).toEqual(
            saved(plain.replaceAll(old, replacement)),
          )
        },
      ),
      { seed: 1, numRuns: 500 },
    )
  })
})

test.each([
  ['a BOM and CRLF', '\xef\xbb\xbfa\r\nb', 'é\nc\n', '\xef\xbb\xbf\xc3\xa9\r\nc\r\n'],
  ['one BOM', '\xef\xbb\xbfa\r\n', '\uFEFFb\r\n', '\xef\xbb\xbfb\r\n'],
  ['CR', 'a\rb\r', 'c\nd', 'c\rd'],
  ['each of mixed endings', 'a\r\n\nb\n\r\nc', 'x\na\n\nb\ny\n\nc', 'x\r\na\r\n\nb\ny\r\n\r\nc'],
  ['LF beside a stray CR', '1%\r2%\n', 'a\nb\n', 'a\nb\n'],
  ['CRLF that the model asks for', 'a\n', 'a\r\nb\n', 'a\r\nb\n'],
  ['UTF-16', '\xff\xfea\0\r\0\n\0', 'é\n', '\xff\xfe\xe9\0\r\0\n\0'],
  ['UTF-16 with no BOM', '\0a\0b\0c\0d', 'é', '\0\xe9'],
  ['Windows-1252', 'caf\xe9\r\n', 'thé €\n', 'th\xe9 \x80\r\n'],
  ['CRLF when the encoding must change', '\xe9\r\n', 'é→\n', '\xc3\xa9\xe2\x86\x92\r\n'],
  ['nothing of a binary file', '\x89PNG\r\n\0\0', 'é\n', '\xc3\xa9\n'],
])('a write keeps %s', (_, before, content, after) => {
  expect(applyWrite(latin1(before), content).bytes).toEqual(latin1(after))
})

describe('a page', () => {
  function pageOf(chunks: string[], first = 1, limit = 2000, column = 1) {
    const page = new Page({ first, limit, column })
    for (const chunk of chunks) page.add(latin1(chunk))
    return page.render(true)
  }

  test('numbers lines wherever the chunks end, and says how to go on', () => {
    expect(pageOf(['\xef\xbb\xbfa\r', '\n\xc3', '\xa9\n\nd'])).toBe('1\ta\n2\té\n3\t\n4\td')
    expect(pageOf(['a\nb\nc\n'], 2, 1)).toBe('2\tb\n(Lines 2-2 of 3. Use offset=3 to read on.)')
    expect(() => pageOf(['a\n'], 5)).toThrow('has 1 lines')
  })

  test('shows a line of a few kilobytes whole', () => {
    expect(pageOf(['a\n', 'x'.repeat(9000)])).toBe(`1\ta\n2\t${'x'.repeat(9000)}`)
  })

  test('gives all of a very long line to a model that follows its notes', () => {
    const line = Array.from({ length: 12_000 }, (_, index) => `${index}😀`).join('')
    const chunks = Buffer.from(`a\r\n${line}\r\nb`)
      .toString('latin1')
      .match(/.{1,4099}/gs)!
    let [read, offset, column] = ['', 1, 1]
    while (column) {
      const [, text, next] = /^2\t([^…\n]*)(?:….*column=(\d+))?/m.exec(
        pageOf(chunks, offset, 2, column),
      )!
      ;[read, offset, column] = [read + text, 2, Number(next)]
    }
    expect(read).toBe(line)
    expect(() => pageOf(['ab\n'], 1, 1, 9)).toThrow('has 2 characters')
  })

  test('is bounded however long the lines are', () => {
    const page = pageOf(Array(100).fill(`${'x'.repeat(100_000)}\n`))
    expect(page.length).toBeLessThan(50_000)
    expect(page).toMatch(/\(line cut.*\)\n\(Lines 1-\d+ of 100\./)
  })
})

test("a command's output keeps its start and its end, however it arrives", async () => {
  await fc.assert(
    fc.property(fc.array(fc.string({ maxLength: 30 })), (chunks) => {
      const output = new Output(20)
      for (const chunk of chunks) output.add(Buffer.from(chunk))
      const all = chunks.join('')
      expect(`${output}`).toBe(
        all.length <= 20
          ? all
          : `${all.slice(0, 10)}\n[${all.length - 20} bytes of output left out]\n${all.slice(-10)}`,
      )
    }),
    { seed: 1 },
  )
})

test("the cut in a command's output leaves no part of a line or of a private key", () => {
  const key = '-----BEGIN KEY-----\nAAAA\nBBBB\n-----END KEY-----\n'
  const text = `first\n${`token sk-123456\n${key}`.repeat(4)}last\n`
  for (let maxBytes = 14; maxBytes < text.length - 1; maxBytes += 2) {
    const output = new Output(maxBytes)
    output.add(Buffer.from(text))
    const [start = '', dropped, end = ''] = `${output}`.split(
      /\n\[(\d+) bytes of output left out]\n/,
    )
    expect(start.length + Number(dropped) + end.length).toBe(text.length)
    expect((start + end).replaceAll(key, '').replaceAll('token sk-123456\n', '')).toBe(
      'first\nlast\n',
    )
  }
})
