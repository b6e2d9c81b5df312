import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { rank, search } from './search.ts'
import { shortlist } from './shortlist.ts'

const tool = (name: string, description = '') => ({ name, description, inputSchema: {} })
const names = (tools: readonly { name: string }[]) => tools.map(({ name }) => name)

test('every tool is listed or deferred, within the limit, and its name finds it', () => {
  const name = fc.oneof(fc.stringMatching(/^[\w-]{1,12}$/), fc.constantFrom('call_tool', '_'))
  fc.assert(
    fc.property(fc.uniqueArray(name), fc.integer({ min: 2, max: 8 }), (all, limit) => {
      const tools = all.map((name) => tool(name, all.join(' ')))
      const list = shortlist(tools, limit)
      expect(new Set(names(list.tools)).size).toBe(list.tools.length)
      expect(list.tools.length).toBeLessThanOrEqual(limit)
      expect(names([...list.tools.slice(0, -2), ...list.deferredTools]).sort()).toEqual(
        all.toSorted(),
      )
      for (const one of tools) expect(rank(tools, one.name)[0]).toBe(one)
    }),
    { seed: 1 },
  )
})

test('thousands of tools keep the prompt short, and can be read page by page', () => {
  const tools = Array.from({ length: 3000 }, (_, n) => tool(`mcp__big__op_${n}`))
  expect(shortlist(tools, 128).notice).toMatch(/They are: mcp__big__\* \(2874\)$/)
  expect(search(tools, '', 5)).toMatch(/^\{"name":"mcp__big__op_5".*2990 more match.* 10\.$/s)
})

test.each([
  ['close issues', 'closeIssue'],
  ['the repository list', 'list_repositories'],
  ['money back', 'refund'],
  ['天气', 'weather'],
])('%s finds %s', (query, best) => {
  const tools = [
    tool('list_issues', 'Lists the issues, open or closed.'),
    tool('closeIssue', 'Ends the work on one.'),
    tool('list_repositories', 'Lists the projects.'),
    tool('refund', 'Gives the money back.'),
    tool('weather', '查询城市天气'),
  ]
  expect(rank(tools, query)[0]?.name).toBe(best)
})
