import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { Calls } from './calls.ts'

test('calls with neither an index nor an id are told apart, wherever their arguments are cut', () => {
  const text = fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', ' ', 'a') })
  const object = fc
    .dictionary(text, fc.oneof(text, fc.dictionary(text, text)), { minKeys: 1 })
    .map((value) => JSON.stringify(value))
  fc.assert(
    fc.property(
      fc.array(object, { minLength: 1 }),
      fc.integer({ min: 1, max: 9 }),
      (objects, size) => {
        const calls = new Calls()
        for (const json of objects)
          for (let at = 0; at < json.length; at += size)
            calls.add({ function: { name: 'a', arguments: json.slice(at, at + size) } })
        expect(calls.list.map((call) => call.arguments.text)).toEqual(objects)
      },
    ),
    { seed: 1 },
  )
})

test('arguments are parsed once, however many of their pieces start with a brace', () => {
  const parse = vi.spyOn(JSON, 'parse')
  const calls = new Calls()
  for (const piece of ['{"a":"', ...Array(1000).fill('{}'), '"}'])
    calls.add({ index: 0, function: { arguments: piece } })
  expect(parse).toHaveBeenCalledOnce()
  parse.mockRestore()
})
