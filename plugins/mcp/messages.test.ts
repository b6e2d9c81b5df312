import { parseJson } from '@drover/contracts/json'
import { deserializeMessage } from '@modelcontextprotocol/client'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { originalOf, repair } from './messages.ts'
import { contentOf } from './results.ts'

const read = (fields: string): any => deserializeMessage(repair(`{"id":1,${fields}}`))
const shown = (result: string) => contentOf(originalOf(read(`"result":${result}`).result))
const texts = (...items: string[]) => JSON.stringify(items.map((text) => ({ type: 'text', text })))

test.each([
  [
    'a summary and data',
    `${texts('2 rows')},"structuredContent":{"n":[1,2]}`,
    '2 rows\n{"n":[1,2]}',
  ],
  [
    'its data twice',
    `${texts('{ "b": 1.0, "a": 2 }')},"structuredContent":{"a":2,"b":1}`,
    '{ "b": 1.0, "a": 2 }',
  ],
  ['a wrapped string', `${texts('hi')},"structuredContent":{"result":"hi"}`, 'hi'],
  ['its blocks twice', `${texts('hi')},"structuredContent":{"content":${texts('hi')}}`, 'hi'],
  ['a wrapped list', `${texts('a', '2')},"structuredContent":{"result":["a",2]}`, 'a\n2'],
  [
    'an empty list',
    `${texts('Searched')},"structuredContent":{"result":[]}`,
    'Searched\n{"result":[]}',
  ],
  [
    'a rounded copy of an id',
    `${texts('[7301234567890124000]')},"structuredContent":[7301234567890123457]`,
    '[7301234567890124000]\n[7301234567890123457]',
  ],
  [
    'nulls',
    '[{"type":"text","text":"a","annotations":null}],"structuredContent":null,"isError":null,"_meta":null',
    'a',
  ],
  [
    'no content',
    'null,"structuredContent":{"a":NaN,"b":"NaN \\" NaN"}',
    '{"a":"NaN","b":"NaN \\" NaN"}',
  ],
  ['a bare string', '"done"', 'done'],
  ['one bare block', '{"text":{"a":1}}', '{"a":1}'],
  ['an unknown kind of block', '[{"type":"json","json":1}]', '{"type":"json","json":1}'],
  ['a field of its own', '[],"toolResult":5', '{"toolResult":5}'],
  [
    'audio',
    '[{"type":"audio","mimeType":"audio/wav","data":"AAAA"}]',
    '[The audio is not shown: audio/wav, 3 bytes]',
  ],
  [
    'an image as a URL',
    '[{"type":"image","data":"data:image/JPG;base64,AA\\nA"}]',
    [{ type: 'image', mediaType: 'image/jpeg', data: 'AAA=' }],
  ],
])('a result with %s reaches the model', (_, fields, expected) => {
  expect(shown(`{"content":${fields}}`)).toEqual(expected)
})

test('an error keeps its data, and may have any form', () => {
  expect(() =>
    shown(`{"content":${texts('No')},"structuredContent":{"retry":5},"isError":true}`),
  ).toThrow('No\n{"retry":5}')
  expect(read('"result":null,"error":"boom"').error).toEqual({ code: -32603, message: 'boom' })
  expect(read('"result":{},"error":null')).not.toHaveProperty('error')
})

test('any JSON in a result gives content', () => {
  const block = fc.dictionary(
    fc.constantFrom('type', 'text', 'data', 'resource', 'uri'),
    fc.oneof(fc.constantFrom('text', 'image', 'resource', 'resource_link'), fc.jsonValue()),
  )
  fc.assert(
    fc.property(fc.array(block), fc.jsonValue(), (content, structuredContent) => {
      const json = JSON.stringify({ content, structuredContent })
      expect(shown(json)).toEqual(contentOf(parseJson(json)))
    }),
    { seed: 1 },
  )
})
