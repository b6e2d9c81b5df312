import { expect, test } from 'vitest'
import { csvField } from './csv.ts'

test.each([
  ['user:kim', 'user:kim'],
  ['a,"b"', '"a,""b"""'],
  ['=1+1', "'=1+1"],
  ['-agent', "'-agent"],
  ['@SUM(A1)', "'@SUM(A1)"],
  [' +1', `"' +1"`],
  ['user:a;=1+1', `"user:a;'=1+1"`],
  [0.5, '0.5'],
  [undefined, ''],
])('%j is written as %j', (value, field) => {
  expect(csvField(value)).toBe(field)
})
