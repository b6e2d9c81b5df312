import { AgentDefinition } from '@drover/contracts/stored-agents'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { differences, edited, FIELDS, problemsIn, textOf } from './fields.ts'

function pathsOf({ def }: any, path: string[] = []): string[] {
  if (def.type === 'optional') return pathsOf(def.innerType, path)
  if (def.type === 'never') return []
  if (def.type !== 'object') return [path.join('.')]
  return Object.entries(def.shape).flatMap(([key, field]) => pathsOf(field, [...path, key]))
}

test('the editor has a field for everything that a definition may say', () => {
  expect(FIELDS.map(({ path }) => path).sort()).toEqual(pathsOf(AgentDefinition).sort())
})

test('a definition that is written as text and read back is the same', () => {
  const some = <Model>(model: { [Key in keyof Model]: fc.Arbitrary<Model[Key]> }) =>
    fc.record(model, { requiredKeys: [] }).filter((value) => Object.keys(value).length > 0)
  const names = fc.array(fc.constantFrom('read', 'mcp_*', 'a.example:443'), { maxLength: 3 })
  const own = some({
    prompt: fc.string({ unit: 'binary' }).map((text) => ` Be ${text}\n`),
    tools: some({ allow: names, deny: names }),
    params: some({ temperature: fc.constantFrom(0, 0.25), stop: fc.array(fc.string()) }),
    approvals: some({ distinctApprover: fc.boolean() }),
  })
  const property = fc.property(own, (fields) => {
    const definition = { extends: 'default', ...fields }
    const texts = Object.fromEntries(FIELDS.map((field) => [field.path, textOf(definition, field)]))
    expect(edited({ extends: 'other', budget: { cost: 1 } }, texts)).toEqual(definition)
  })
  fc.assert(property, { seed: 1 })
})

test('an edit leaves every other field as it was, and text that is no number stays text', () => {
  const before = { extends: 'default', description: ' padded ', tools: { allow: [] } }
  const after = edited(before, { maxSteps: 'ten', 'tools.ask': 'bash,\nwrite ' })
  expect(after).toEqual({
    ...before,
    maxSteps: 'ten',
    tools: { allow: [], ask: ['bash', 'write'] },
  })
  expect(differences(before, after).map(({ field }) => field.path)).toEqual([
    'tools.ask',
    'maxSteps',
  ])
})

test('a refusal is sorted by the fields that it names', () => {
  expect(problemsIn('body: maxSteps: too small; fallbacks[1]: no "a; b" (it allows: c)')).toEqual({
    maxSteps: 'too small',
    fallbacks: 'no "a; b" (it allows: c)',
  })
})
