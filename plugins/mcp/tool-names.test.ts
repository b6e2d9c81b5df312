import { ToolName } from '@drover/contracts/tools'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { toolName } from './tool-names.ts'

test('a name that providers take is only prefixed', () => {
  expect(toolName('github', 'create-issue')).toBe('mcp__github__create-issue')
})

test("any server's tools get legal names, and no two the same", async () => {
  const name = fc.string({
    unit: fc.constantFrom('a', '_', '.', '/', 'é', '😀', 'x'.repeat(30)),
    minLength: 1,
    maxLength: 5,
  })
  await fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 50, size: 'max' }), (tools) => {
      const names = tools.map((tool) => ToolName.parse(toolName('server', tool)))
      expect(new Set(names).size).toBe(tools.length)
    }),
    { seed: 1 },
  )
})
