import { expect, test } from 'vitest'
import { shareBudget } from './shares.ts'

const START = Date.UTC(2030, 0)

/** The budgets of the pending calls, in a turn that has used `usage`. */
function budgets({ own = {}, given = undefined as unknown, usage, statuses = ['pending'] }) {
  const calls = statuses.map((status) => ({ name: 't', status }))
  const turn = { budget: given, usage, startedAt: new Date(START).toISOString() }
  const limits: any = {}
  shareBudget({ agent: { budget: own }, turn, calls, limits } as any)
  return calls.filter(({ status }) => status === 'pending').map((call) => limits.budgetOf?.(call))
}

test("a call carries the least of what its agent's budget and its parent's have left", () => {
  const usage = { inputTokens: 30, outputTokens: 10 }
  const given = { tokens: 100, until: START + 9000 }
  expect(budgets({ own: { tokens: 500, seconds: 2 }, given, usage })[0]).toEqual({
    tokens: 60,
    until: START + 2000,
  })
  expect(budgets({ usage })[0]).toBeUndefined()
})

test('calls of one tool split what is left of the budget', () => {
  expect(
    budgets({
      given: { tokens: 101, cost: 1, until: 5 },
      usage: { inputTokens: 0, outputTokens: 0, cost: 0 },
      statuses: ['closed', 'pending', 'pending'],
    }),
  ).toEqual(Array(2).fill({ tokens: 50, cost: 0.5, until: 5 }))
})
