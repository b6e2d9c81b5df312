import { ExactNumber } from '@drover/contracts/json'
import { toolInputOf } from '@drover/plugin'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { parseArguments } from './arguments.ts'

const Input = z.strictObject({
  path: z.string(),
  note: z.string().nullish(),
  limit: z.int().optional(),
  force: z.boolean().optional(),
  order: z.enum(['up', 'down']).optional(),
  level: z.literal([1, 2]).optional(),
  tags: z.array(z.string()).nullish(),
  steps: z.array(z.object({ id: z.int(), done: z.boolean().optional() })).optional(),
})
const parse = (input: z.ZodType, value: unknown) =>
  parseArguments({ name: 'get', input } as any, JSON.stringify(value))

describe.each([
  ['zod', Input],
  ['JSON Schema', (await toolInputOf(z.toJSONSchema(Input))).input],
])('with a schema in %s', (_, input) => {
  test.each<[string, object, object]>([
    ['null for what is optional', { limit: null, order: null, note: null }, { note: null }],
    ['an empty string for what is optional', { limit: '', order: '', note: '' }, { note: '' }],
    ['a list as a string', { tags: '["a", "1"]' }, { tags: ['a', '1'] }],
    [
      'numbers and flags as strings',
      { limit: '5', force: 'False', level: '2' },
      { limit: 5, force: false, level: 2 },
    ],
    ['the word null', { limit: 'null', tags: 'None', note: 'null' }, { tags: null, note: 'null' }],
    ['slips inside a slip', { steps: '[{"id": "1", "done": null}]' }, { steps: [{ id: 1 }] }],
  ])('%s is taken as meant', (_, sent, meant) => {
    expect(parse(input, { path: '[1]', ...sent })).toStrictEqual({ path: '[1]', ...meant })
  })

  test('arguments that were encoded twice are taken', () => {
    expect(parse(input, '{"path":"a"}')).toEqual({ path: 'a' })
  })

  test.each<object>([
    { path: null },
    { path: 5 },
    { tags: 'a,b' },
    { tags: [null] },
    { limit: '1.5' },
    { force: 'yes' },
    { force: '1' },
  ])('%j could mean several things, and is refused by name', (sent) => {
    expect(() => parse(input, { path: 'a', ...sent })).toThrow(Object.keys(sent)[0])
  })

  test('text is never changed, whatever else is corrected', () => {
    fc.assert(
      fc.property(fc.oneof(fc.json(), fc.string()), (text) => {
        const sent = { path: text, note: text, tags: JSON.stringify([text]), limit: null }
        expect(parse(input, sent)).toEqual({ path: text, note: text, tags: [text] })
      }),
      { seed: 1 },
    )
  })
})

test('a line break may be written as it is, but text that was cut off is refused', () => {
  const read = (json: string) => parseArguments({ name: 'get', input: Input } as any, json)
  expect(read('{\n"path": "a\n\t\\"b"\n}')).toEqual({ path: 'a\n\t"b' })
  expect(() => read('{"path": "a\n')).toThrow('not valid JSON')
})

test('a long id in a string is exact or refused', async () => {
  const id = '7301234567890123457'
  const { input } = await toolInputOf({ properties: { id: { type: 'integer' } } })
  expect(parse(input, { id })).toEqual({ id: new ExactNumber(id) })
  expect(parse(z.object({ id: z.bigint() }), { id })).toEqual({ id: BigInt(id) })
  expect(() => parse(z.object({ id: z.number() }), { id })).toThrow('cannot hold')
})
