import type { Agent, Allowance } from '@drover/contracts/agent'
import type { TurnState } from '@drover/session/state'

function least(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : Math.min(a, b)
}

/**
 * What the turn may still spend: the lower of its agent's budget and the budget that its parent gave
 * it, less what it has used. Undefined if it has neither. An unknown cost uses up a cost budget.
 */
export function remainingOf(
  { budget: given, usage, startedAt }: TurnState,
  own: Agent['budget'],
): Allowance | undefined {
  if (!given && !own.tokens && !own.cost && !own.seconds) return undefined
  const tokens = least(given?.tokens, own.tokens)
  const cost = least(given?.cost, own.cost)
  return {
    tokens: tokens && Math.max(0, tokens - usage.inputTokens - usage.outputTokens),
    cost: cost && Math.max(0, cost - (usage.cost ?? cost)),
    until: least(given?.until, own.seconds && Date.parse(startedAt) + own.seconds * 1000),
  }
}

/** One of `ways` equal shares of the tokens and the cost. The deadline is the same for all. */
export function shareOf({ tokens, cost, until }: Allowance, ways: number): Allowance {
  return { tokens: tokens && Math.floor(tokens / ways), cost: cost && cost / ways, until }
}
