import { expect, test } from 'vitest'
import { checkSchema, validateJson } from './json-schema.ts'

test.each([
  ['an unknown type', { type: 'strnig' }, /not a valid JSON Schema: \/type/],
  ['a broken pattern', { pattern: '(' }, /regular expression/],
  ['a reference to elsewhere', { $ref: 'other.json' }, /other\.json/],
  ['an unknown draft', { $schema: 'mine' }, /\$schema/],
  ['too much text', { description: 'x'.repeat(200_000) }, /larger than/],
])('a schema with %s is refused', async (_, schema, message) => {
  await expect(checkSchema(schema, 'a')).rejects.toMatchObject({
    code: 'INVALID_REQUEST',
    message: expect.stringMatching(message),
  })
})

test.each([
  ['2020-12', { prefixItems: [{ type: 'string' }] }, ['a'], [1]],
  ['draft 7, unnamed', { items: [{ type: 'string' }] }, ['a'], [1]],
  [
    'draft 7, named',
    { $schema: 'http://json-schema.org/draft-07/schema#', $id: 'same', format: 'date' },
    '2030-01-01',
    'soon',
  ],
  ['an id that another has used', { $id: 'same', type: 'null' }, null, 0],
  ['$async', { $async: true, type: 'string' }, 'a', 1],
  ['an inherited name', { required: ['constructor'] }, { constructor: 1 }, {}],
])('a schema with %s tells good from bad', async (_, schema, good, bad) => {
  expect([await validateJson(schema, good, 'a'), await validateJson(schema, bad, 'a')]).toEqual([
    undefined,
    expect.stringContaining('must'),
  ])
})

test('a pattern that backtracks for ever is stopped, and other schemas still work', async () => {
  const hostile = validateJson({ pattern: '^(a+)+$' }, `${'a'.repeat(60)}!`, 'a').catch(
    ({ message }) => message,
  )
  expect(await validateJson({ type: 'null' }, null, 'a')).toBeUndefined()
  expect(await hostile).toMatch(/takes too long/)
})
