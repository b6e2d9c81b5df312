import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  ExactNumber,
  hasExactNumber,
  numberProblem,
  parseJson,
  roundFractions,
  roundNumbers,
  stringifyJson,
} from './json.ts'

const PLAIN = [
  '0.1',
  '-0',
  '1e21',
  '1000000000000000000000',
  '9007199254740992',
  '0.30000000000000004',
  '1.50000000000000000',
  '5e-324',
]
const FRACTIONS = [
  '3.141592653589793238',
  '-0.10000000000000001',
  '1.000000000000000001',
  '1.2345678901234567891E-7',
]
const OTHERS = [
  ...[
    '7301234567890123457',
    '-9007199254740993',
    '9223372036854775808',
    '7301234567890123457.0',
    '7.301234567890123457e18',
  ],
  ...['1234567890123456.78', '1e400', '-1.5E+999', '1e-400'],
]

test.each(PLAIN)('%s is read as a plain number', (source) => {
  expect(parseJson(`[${source}]`)).toEqual([Number(source)])
  expect(numberProblem(source)).toBeUndefined()
})

test.each([...FRACTIONS, ...OTHERS])('%s is written back as it was read', (source) => {
  for (const json of [source, `{"a":[1,${source}],"b":"${source}"}`])
    expect(JSON.stringify(parseJson(json))).toBe(json)
  expect(JSON.stringify(parseJson(`[\n  ${source}\n]`))).toBe(`[${source}]`)
})

test('only long fractions may be rounded', () => {
  for (const source of FRACTIONS) {
    expect(roundFractions(parseJson(`[${source}]`))).toEqual([Number(source)])
    expect(numberProblem(source)).toBeUndefined()
  }
  for (const source of OTHERS) {
    expect(roundFractions(parseJson(`[${source}]`))).toStrictEqual([new ExactNumber(source)])
    expect(numberProblem(`[${FRACTIONS},${source}]`)).toContain(
      `the number ${source} would be changed`,
    )
  }
})

test('for a validator, consecutive ids stay distinct and a repeated one stays the same', () => {
  const ids = Array.from({ length: 1000 }, (_, index) => 7301234567890123001n + BigInt(index * 2))
  const rounded = roundNumbers(parseJson(`[${ids},${ids}]`)) as number[]
  expect(new Set(rounded).size).toBe(ids.length)
  expect(rounded.every((number) => Math.abs(number / 7301234567890124000 - 1) < 1e-12)).toBe(true)
})

test('an exact number converts and compares without rounding', () => {
  const id = parseJson<any>('7301234567890123457')
  expect([`${id}`, BigInt(id), id > 7301234567890123456n]).toEqual([
    '7301234567890123457',
    7301234567890123457n,
    true,
  ])
  expect(BigInt(parseJson<any>('-7.301234567890123457e19'))).toBe(-73012345678901234570n)
  expect(() => id + 1).toThrow(TypeError)
})

test('a bigint is written as a number, and a cycle is still an error', () => {
  expect(stringifyJson({ id: -7301234567890123457n })).toBe('{"id":-7301234567890123457}')
  const cycle: unknown[] = [1n]
  cycle.push(cycle)
  expect(() => stringifyJson(cycle)).toThrow(/circular/)
})

test('the search tells numbers from digits in strings, whatever the strings hold', () => {
  const pieces = fc.array(
    fc.constantFrom('"', '\\', ':', ' ', ',', '-', '.', 'e', ...FRACTIONS, ...OTHERS),
  )
  const item = fc.oneof(
    {
      weight: 6,
      arbitrary: pieces.map((list) => ({ json: JSON.stringify(list.join('')), exact: false })),
    },
    {
      weight: 3,
      arbitrary: fc.double().map((number) => ({ json: JSON.stringify(number), exact: false })),
    },
    {
      weight: 1,
      arbitrary: fc.constantFrom(...FRACTIONS, ...OTHERS).map((json) => ({ json, exact: true })),
    },
  )
  fc.assert(
    fc.property(fc.array(item), (items) => {
      const json = `[${items.map(({ json }) => json)}]`
      expect(hasExactNumber(json)).toBe(items.some(({ exact }) => exact))
      expect(JSON.stringify(parseJson(json))).toBe(json)
    }),
    { seed: 1, numRuns: 1000 },
  )
})

test('any integer keeps its value', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: -(10n ** 20n), max: 10n ** 20n }), (integer) => {
      expect(stringifyJson(parseJson(`[${integer}]`))).toBe(`[${integer}]`)
    }),
    { seed: 1, numRuns: 1000 },
  )
})
