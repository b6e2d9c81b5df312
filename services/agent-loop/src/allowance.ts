import type { Agent, Allowance } from '@drover/contracts/agent'
import type { TurnState } from '@drover/session/state'

function least(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : Math.min(a, b)
}

/**
 * What the turn may still spend, of its agent's budget and of what its parent left it. Undefined if nothing limits it.
 * Of a cost that is unknown, nothing is left.
 */
export function remainingOf(
  { budget: given, usage, startedAt }: TurnState,
  own: Agent['budget'] | undefined,
): Allowance | undefined {
  if (!given && !own?.tokens && !own?.cost && !own?.seconds) return undefined
  const tokens = least(given?.tokens, own?.tokens)
  const cost = least(given?.cost, own?.cost)
  return {
    tokens: tokens && Math.max(0, tokens - usage.inputTokens - usage.outputTokens),
    cost: cost && Math.max(0, cost - (usage.cost ?? cost)),
    until: least(given?.until, own?.seconds && Date.parse(startedAt) + own.seconds * 1000),
  }
}

/** Calls that may run side by side split the tokens and the money, and share the deadline. */
export function shareOf({ tokens, cost, until }: Allowance, ways: number): Allowance {
  return { tokens: tokens && Math.floor(tokens / ways), cost: cost && cost / ways, until }
}
