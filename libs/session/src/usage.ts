import type { Usage } from '@drover/contracts/llm'

/** Nothing used costs nothing, whatever the price. */
export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cost: 0 }

const DETAILS = ['cachedInputTokens', 'cacheWriteTokens', 'reasoningTokens'] as const

/** One unknown cost makes the sum unknown. */
export function addUsage(a: Usage, b: Usage): Usage {
  const sum: Usage = {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  }
  for (const key of DETAILS)
    if (a[key] !== undefined || b[key] !== undefined) sum[key] = (a[key] ?? 0) + (b[key] ?? 0)
  if (a.cost !== undefined && b.cost !== undefined) sum.cost = a.cost + b.cost
  if (a.estimated || b.estimated) sum.estimated = true
  return sum
}
