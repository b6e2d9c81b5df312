import { expect, test } from 'vitest'
import { line, pdfOf } from '../../../test/fixture/pdf.ts'
import { readAttachment } from './attachments.ts'

const caller = { tenant: 'default', signal: new AbortController().signal }
const urlOf = (type: string, bytes: Buffer) => `data:${type};base64,${bytes.toString('base64')}`
const read = (url: string) => readAttachment({ url, name: 'a' }, caller)

test.each([
  ['UTF-8 with a BOM', 'text/plain;charset=utf-8', Buffer.from('\ufeffcafé')],
  ['UTF-16', 'text/csv', Buffer.from('\ufeffcafé', 'utf16le')],
  ['Windows-1252', 'application/vnd.ms-excel', Buffer.from('café', 'latin1')],
  ['a file of no known type', '', Buffer.from('café')],
])('text is read from %s', async (_, type, bytes) => {
  expect(await read(urlOf(type, bytes))).toEqual([
    { type: 'text', text: '<file name="a">\ncafé\n</file>' },
  ])
})

test('an image stays an image, and a PDF becomes its text', async () => {
  expect(await read('data:IMAGE/PNG;base64,AAAA')).toEqual([
    { type: 'image', mediaType: 'image/png', data: 'AAAA' },
  ])
  expect(await read(urlOf('application/pdf', pdfOf([line('Invoice 7')])))).toEqual([
    { type: 'text', text: '<file name="a">\n[Page 1 of 1]\nInvoice 7\n</file>' },
  ])
})

test.each([
  ['an address', 'http://127.0.0.1/a.png', /"a" must be a base64 data: URL/],
  ['an archive', urlOf('application/zip', Buffer.from('PK\x03\x04\0\0\0\x01')), /"a" is not text/],
  ['a broken PDF', urlOf('application/pdf', Buffer.from('%PDF-1.7')), /"a": .* not be read/],
])('%s is refused by name', (_, url, message) => expect(read(url)).rejects.toThrow(message))
