import type { Context, LimitingCalls } from '@drover/plugin'
import { remainingOf, shareOf } from './allowance.ts'

/** Open calls of the same tool may run at once, so they split what the turn has left. */
export function shareBudget({ agent, turn, calls, limits }: LimitingCalls): undefined {
  const remaining = remainingOf(turn, agent.budget)
  if (!remaining) return
  limits.budgetOf = ({ name }) => {
    const sharing = calls.filter((call) => call.name === name && call.status !== 'closed')
    return shareOf(remaining, sharing.length)
  }
}

/** Gives each tool call a share of its turn's budget, which limits a subagent that it starts. */
export function apply(ctx: Context): void {
  ctx.on('agent/call-limits', shareBudget)
}
