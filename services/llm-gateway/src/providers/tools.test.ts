import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Toolset, wireName, wireSchema } from './tools.ts'

test('any names become distinct legal ones, and are found again', async () => {
  const names = fc.uniqueArray(
    fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('a.b', 'a_b', 'a/b', 'x'.repeat(70), 'x'.repeat(71)),
    ),
  )
  await fc.assert(
    fc.property(names, (names) => {
      const tools = new Toolset(names.map((name) => ({ name, description: '', inputSchema: {} })))
      for (const { name } of tools.schemas) expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/)
      expect(tools.schemas.map(({ name }) => tools.nameOf(name))).toEqual(names)
    }),
    { seed: 5 },
  )
  expect(wireName('mcp__files__read-all')).toBe('mcp__files__read-all')
})

test('objects get properties and arrays get items', () => {
  expect(wireSchema({ type: 'object' })).toEqual({ type: 'object', properties: {} })
  expect(wireSchema({ properties: { list: { type: 'array' } } })).toEqual({
    type: 'object',
    properties: { list: { type: 'array', items: {} } },
  })
})

test('a recursive definition is written out twice, with what stands beside its reference', () => {
  const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' } } }
  const schema = wireSchema({
    type: 'object',
    properties: { root: { $ref: '#/$defs/node', description: 'Top' } },
    $defs: { node },
  })
  const holding = (next: object) => ({ type: 'object', properties: { next } })
  expect(schema).toEqual({
    type: 'object',
    properties: {
      root: { description: 'Top', ...holding(holding({ type: 'object', properties: {} })) },
    },
  })
})

test('definitions that double at each level do not blow the schema up', () => {
  const ref = (level: number) => ({ $ref: `#/$defs/${level}` })
  const levels = Array.from({ length: 40 }, (_, level) => ({
    type: 'object',
    properties: { a: ref(level + 1), b: ref(level + 1) },
  }))
  expect(JSON.stringify(wireSchema({ ...ref(0), $defs: { ...levels } })).length).toBeLessThan(
    200_000,
  )
})

test('a union at the root becomes one object', () => {
  const member = (kind: string, more = {}) => ({
    type: 'object',
    properties: { kind: { const: kind }, ...more },
    required: ['kind'],
  })
  expect(wireSchema({ oneOf: [member('a'), member('b', { n: { type: 'number' } })] })).toEqual({
    type: 'object',
    properties: { kind: { anyOf: [{ const: 'a' }, { const: 'b' }] }, n: { type: 'number' } },
  })
})

test('refused keywords go, and properties of the same name stay', () => {
  const schema = {
    type: 'object',
    additionalProperties: false,
    properties: { additionalProperties: { const: 1 } },
  }
  expect(wireSchema(schema, ['additionalProperties', 'const'])).toEqual({
    type: 'object',
    properties: { additionalProperties: { enum: [1] } },
  })
})

test('a tool that takes no object is dropped, and the others stay', () => {
  const tools = new Toolset(
    ['string', 'object'].map((type) => ({ name: type, description: '', inputSchema: { type } })),
  )
  expect([tools.dropped, tools.schemas.map(({ name }) => name)]).toEqual([['string'], ['object']])
})
