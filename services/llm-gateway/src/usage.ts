import type { ModelRequest, Price, Usage } from '@drover/contracts/llm'
import { BYTES_PER_TOKEN, requestTokens } from '@drover/session/size'

/** Estimates usage when the provider reported none. `replySize` is in characters. */
export function estimateUsage(request: ModelRequest, replySize: number): Usage {
  return {
    inputTokens: requestTokens(request),
    outputTokens: Math.ceil(replySize / BYTES_PER_TOKEN),
    estimated: true,
  }
}

/** The highest tier that a request reaches, or else the base price. */
function tierOf(price: Price, inputTokens: number): Price {
  let reached: NonNullable<Price['tiers']>[number] | undefined
  for (const tier of price.tiers ?? [])
    if (inputTokens > tier.above && tier.above >= (reached?.above ?? 0)) reached = tier
  return reached ?? price
}

/** Adds the cost to a usage, unless the adapter already reported one. */
export function priced(usage: Usage, price: Price | undefined): Usage {
  if (!price || usage.cost !== undefined) return usage
  const {
    inputTokens,
    outputTokens,
    cachedInputTokens: read = 0,
    cacheWriteTokens: written = 0,
  } = usage
  const { input, output, cachedInput = input, cacheWrite = input } = tierOf(price, inputTokens)
  const fresh = Math.max(0, inputTokens - read - written)
  return {
    ...usage,
    cost: (fresh * input + read * cachedInput + written * cacheWrite + outputTokens * output) / 1e6,
  }
}
