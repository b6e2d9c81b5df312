import { parseJson } from '@drover/contracts/json'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { errorsOf, flawsOf } from './json-schema-drafts.ts'
import { readToolInput } from './json-schema-input.ts'
import { compilePattern } from './json-schema-patterns.ts'

const takes = (schema: object, value: unknown) =>
  readToolInput({ ...schema }).input.safeParse(value).success

test.each([
  [String.raw`^\d{2}\-\d{2}$`, '12-34', '1234'],
  ['(?i)^a$', 'A', 'b'],
  ['^(?i)ab(?-i)1$', 'Ab1', 'ab'],
  ['(?x)^a b # two letters\n c$', 'abc', 'a b c'],
  [String.raw`^(?P<q>['"])\w+(?P=q)$`, '"a"', `"a'`],
  [String.raw`\A[\w-.]+\@\_\Z`, 'a-b.c@_', 'a,b@_'],
  [String.raw`^[a\-z]\ \#\z`, '- #', 'b #'],
  ['^[[:alpha:]_][[:digit:]]{,2}$', '_12', 'a123'],
  [String.raw`^\p{Alpha}\pL\p{Han}[\p{IsLatin}]\:$`, 'aé漢z:', 'aéaz:'],
  [String.raw`^\x{1F600}.\040\h$`, '😀😀  ', '😀  '],
  ['^{a}[]]]$', '{a}]]', 'a]]'],
  [String.raw`^(?>a++)(?#why)b{2}+c+?\++$`, 'aabbc++', 'abc+'],
  [String.raw`^\Q.*\E$`, '.*', 'ab'],
])('the pattern %j is read as its author meant', (pattern, good, bad) => {
  expect([good, bad].map((text) => compilePattern(pattern)?.test(text))).toEqual([true, false])
})

const DRAFT_4 = 'http://json-schema.org/draft-04/schema#'
const pet = { type: 'object', required: ['name'] }

test.each<[string, object, unknown[], unknown[], object?]>([
  ['two patterns', { allOf: [{ pattern: '(?i)a' }, { pattern: '\\-' }] }, ['A-'], ['A', '-']],
  [
    'an exclusive flag',
    { minimum: 0, exclusiveMinimum: true, maximum: 5, exclusiveMaximum: false },
    [0.1, 5],
    [0, 6],
  ],
  ['a nullable enum', { type: 'string', enum: ['a'], nullable: true }, ['a', null], ['b']],
  ['nullable with no type', { nullable: true, minimum: 1 }, [null], [0]],
  [
    'nullable with allOf',
    { nullable: true, allOf: [{ $ref: '#/components/schemas/Pet' }] },
    [null, { name: 1 }],
    [{}],
    { components: { schemas: { Pet: pet } } },
  ],
  [
    'nullable in a component',
    { $ref: '#/components/schemas/Pet' },
    [null],
    [{}],
    { components: { schemas: { Pet: { allOf: [pet], 'x-nullable': true } } } },
  ],
  [
    'ids of draft 4',
    { $ref: '#pet', type: 'string' },
    [{ name: 1 }],
    [{}],
    { $schema: DRAFT_4, id: 'urn:a:b', definitions: { pet: { id: '#pet', ...pet } } },
  ],
  [
    'a tuple',
    { items: [{ type: 'string' }, { $ref: '#/properties/a/items/0' }], additionalItems: false },
    [['a', 'b']],
    [
      ['a', 1],
      ['a', 'b', 'c'],
    ],
  ],
  [
    'a property that says it is required',
    { properties: { b: { required: true }, c: { required: false } } },
    [{ b: 1 }],
    [{ c: 1 }],
  ],
  [
    'properties named as keywords',
    { properties: { nullable: { type: 'string' }, id: { const: { id: null } } } },
    [{ id: { id: null } }],
    [{ nullable: true }, { id: {} }],
  ],
  ['unset keywords', { type: 'object', required: null, properties: [], enum: null }, [{}], [1]],
  ["another language's types", { type: ['int', 'STRING'] }, [1, 'a'], [1.5]],
  [
    'notes in other forms',
    { type: 'string', $id: 'urn:a#/properties/a', examples: {}, deprecated: 'Use b' },
    ['a'],
    [1],
  ],
  ['a decimal step', { multipleOf: 0.01 }, [19.99, 0.07, 1234567890.12], [0.005, 1234567890.125]],
  [
    'a recursive reference',
    { $recursiveRef: '#' },
    [{ a: {} }],
    [{ a: 1 }],
    { $schema: 'https://json-schema.org/draft/2019-09/schema', $recursiveAnchor: true },
  ],
])(
  'a schema with %s tells good from bad, for an output and for a tool',
  (_, a, good, bad, more) => {
    const schema = { type: 'object', properties: { a }, ...more }
    const verdicts = (a: unknown) => [
      errorsOf(JSON.stringify(schema), { value: { a } }) === undefined,
      takes(schema, { a }),
    ]
    expect(good.map(verdicts)).toEqual(good.map(() => [true, true]))
    expect(bad.map(verdicts)).toEqual(bad.map(() => [false, false]))
  },
)

test.each<[string, unknown, unknown]>([
  ['a reference to nowhere', { $ref: '#/$defs/gone' }, 1],
  ['a reference to another document', { $ref: 'pet.json' }, 1],
  ['an unknown type', { type: 'file' }, 'x'],
  ['a pattern in no known syntax', { pattern: '(a)?(?(1)b|c)' }, 'c'],
  ["Python's idea of a letter", { pattern: '^\\w+$' }, 'José'],
  ['a format', { format: 'date-time' }, '2030-01-01T10:00:00'],
  ['a bound as a string', { minimum: '5', examples: 'x', enum: [] }, 6],
  ['a list in place of a schema', ['b'], 1],
  ['a name in place of a schema', 'string', 'x'],
])("a tool's schema with %s takes a good value, and keeps its other rules", (_, a, value) => {
  const schema = { properties: { a, b: { type: 'integer' } } }
  expect([takes(schema, { a: value, b: 1 }), takes(schema, { b: 'x' })]).toEqual([true, false])
  expect(flawsOf(readToolInput(schema).inputSchema)).toEqual([])
})

test("long numbers stay exact in a tool's schema, and fit it", () => {
  const ids = '[7301234567890123457,7301234567890123458]'
  const schema = parseJson<any>(
    `{"properties":{"a":{"items":{"enum":${ids}}},"b":{"uniqueItems":true}}}`,
  )
  expect(JSON.stringify(readToolInput(schema).inputSchema)).toContain(ids)
  expect(['a', 'b'].map((key) => takes(schema, parseJson(`{"${key}":${ids}}`)))).toEqual([
    true,
    true,
  ])
  expect(takes(schema, { a: [1] })).toBe(false)
})

test("whatever a tool's schema holds, the model is shown a valid one", () => {
  const keyword = fc.constantFrom(
    ...'type properties items required enum anyOf allOf nullable minimum exclusiveMinimum $ref $defs $id pattern dependencies'.split(
      ' ',
    ),
  )
  const { schema } = fc.letrec<{ schema: any }>((tie) => ({
    schema: fc.dictionary(
      keyword,
      fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, true, 1, 'string', '#', '('),
        tie('schema'),
        fc.array(tie('schema'), { maxLength: 2 }),
      ),
      { maxKeys: 4, noNullPrototype: true },
    ),
  }))
  fc.assert(
    fc.property(schema, (written) => flawsOf(readToolInput(written).inputSchema).length === 0),
    { seed: 1, numRuns: 500 },
  )
})
