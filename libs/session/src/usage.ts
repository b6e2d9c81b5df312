import type { Route, Usage } from '@drover/contracts/llm'

/** Zero usage. Its cost is 0 even if the model's price is unknown. */
export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cost: 0 }

/** A model's name in reports, as `provider/model`. */
export function modelOf({ provider, model }: Route): string {
  return `${provider}/${model}`
}

const DETAILS = ['cachedInputTokens', 'cacheWriteTokens', 'reasoningTokens'] as const

/** Adds two usages. If either cost is unknown, so is the cost of the sum. */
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
