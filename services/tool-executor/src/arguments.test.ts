import { ExactNumber } from '@drover/contracts/json'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { parseArguments } from './arguments.ts'

const ID = '7301234567890123457'
const PI = '3.141592653589793238'
const parse = (schema: z.ZodType, json: string) =>
  (parseArguments({ name: 'get', input: z.object({ id: schema }) } as any, `{"id":${json}}`) as any)
    .id

test.each<[string, z.ZodType, string, unknown]>([
  ['a bigint', z.bigint(), `-${ID}`, -BigInt(ID)],
  ['a small bigint', z.int64().nullable(), '42', 42n],
  [
    'a bigint with an exponent',
    z.array(z.bigint()),
    '[7.301234567890123457e18, 1e21]',
    [BigInt(ID), 10n ** 21n],
  ],
  ['a coerced bigint', z.coerce.bigint(), ID, BigInt(ID)],
  ['a coerced string', z.coerce.string(), ID, ID],
  [
    'a number or a bigint',
    z.array(z.union([z.number(), z.bigint()])),
    `[1,${ID},${PI}]`,
    [1, BigInt(ID), Math.PI],
  ],
  ['anything', z.unknown(), `[${ID},${PI}]`, [new ExactNumber(ID), new ExactNumber(PI)]],
  [
    'any JSON',
    z.json(),
    `{"a":[1,${ID},${PI}]}`,
    { a: [1, new ExactNumber(ID), new ExactNumber(PI)] },
  ],
  [
    'ordinary numbers',
    z.array(z.number()),
    `[0.1,1e21,${PI},-9007199254740992]`,
    [0.1, 1e21, Math.PI, -(2 ** 53)],
  ],
  [
    'a number beside anything',
    z.tuple([z.number(), z.any()]),
    `[${PI},${PI}]`,
    [Math.PI, new ExactNumber(PI)],
  ],
  ['a number that it moves first', z.preprocess((id) => [id], z.array(z.number())), PI, [Math.PI]],
])('a schema that takes %s gets it', (_, schema, json, expected) => {
  expect(parse(schema, json)).toStrictEqual(expected)
})

test.each<[z.ZodType, string]>([
  [z.number(), ID],
  [z.int(), `-${ID}`],
  [z.coerce.number(), ID],
  [z.union([z.string(), z.number()]), ID],
  [z.number(), '1234567890123456.78'],
  [z.number(), '1e400'],
  [z.number(), '1e-400'],
  [z.bigint(), '1e999999999'],
])('a number that would change is refused, with advice (%#)', (schema, json) => {
  expect(() => parse(schema, json)).toThrow(
    `id: a JavaScript number cannot hold ${json} exactly. If it is an id`,
  )
})

test("a converted number must still pass the schema's checks", () => {
  expect(() => parse(z.bigint().max(5n), ID)).toThrow(/id: Too big/)
  expect(() => parse(z.bigint(), '1.5')).toThrow(/id: .*expected bigint/)
  expect(() => parse(z.number().max(3), PI)).toThrow(/id: Too big/)
})
