import { constants, deflateRawSync, deflateSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { line, pdfOf } from '../../../test/fixture/pdf.ts'
import { convert } from './convert.ts'
import { isPdf, readPdf } from './pdf.ts'

const caller = { tenant: 'a', signal: new AbortController().signal }
const read = (pdf: Buffer, range = {}) =>
  readPdf([pdf], { first: 1, maxBytes: 1000, argument: 'offset', ...range }, caller)

test('a PDF gives its text in any script, its fields, and an image of a page with no text', async () => {
  const japanese = 'BT /Japanese 12 Tf 50 600 Td <93fa967b> Tj ET'
  const field = '<< /Subtype /Widget /FT /Tx /T (payee) /V (Ada) /Rect [0 0 9 9] >>'
  expect(await read(pdfOf([`${line('caf\\351')} ${japanese}`], field))).toBe(
    '[Page 1 of 1]\ncafé\n日本\n[Field payee: Ada]',
  )
  expect(await read(pdfOf(['', '0 0 99 99 re f']))).toEqual([
    { type: 'text', text: expect.stringMatching(/Blank.*Page 2 of 2.*as an image/s) },
    { type: 'image', mediaType: 'image/jpeg', data: expect.stringMatching(/^\/9j\//) },
  ])
})

test('a long PDF comes in parts, and says how to go on', async () => {
  const pdf = pdfOf(['one', 'two', 'three', 'four'].map(line))
  expect(await read(pdf, { first: 2, maxBytes: 70 })).toBe(
    '[Page 2 of 4]\ntwo\n\n[Page 3 of 4]\nthree\n\n(Pages 2-3 of 4. Use offset=4 to read on.)',
  )
  await expect(read(pdf, { first: 5 })).rejects.toThrow('has 4 pages')
})

test('a damaged PDF is refused with the reason', async () => {
  await expect(read(Buffer.from('%PDF-1.7\nhalf'))).rejects.toThrow(/could not be read.*PDF/)
})

test('a small PDF that unpacks to gigabytes is stopped', async () => {
  const block = deflateRawSync(Buffer.alloc(2 ** 20, ' '), { finishFlush: constants.Z_FULL_FLUSH })
  const stream = Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(2000).fill(block)])
  await expect(read(pdfOf([deflateSync(stream)]))).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
  })
})

test("one tenant's endless conversions leave room for another's, and end when they are aborted", async () => {
  const stop = new AbortController()
  const job = { library: 'node:os', options: {}, chunks: [] }
  const hang = () => new Promise(() => setInterval(() => {}, 1000))
  const endless = Promise.allSettled(
    Array.from({ length: 8 }, () =>
      convert({ ...job, run: hang }, { tenant: 'b', signal: stop.signal }),
    ),
  )
  expect(await convert({ ...job, run: () => Object.keys(process.env) }, caller)).not.toContain(
    'PATH',
  )
  stop.abort()
  expect((await endless).map(({ status }) => status)).toEqual(Array(8).fill('rejected'))
})

test('a text that quotes the header of a PDF is not one', () => {
  const start = Buffer.from('\r\n%PDF-1.4')
  expect(['a.md', 'a.PDF', 'application/pdf'].map((name) => isPdf(start, name))).toEqual([
    false,
    true,
    true,
  ])
})
