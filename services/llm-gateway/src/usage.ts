import type { ModelRequest, Price, Usage } from '@drover/contracts/llm'
import { BYTES_PER_TOKEN, headerTokens, messageTokens } from '@drover/session/size'

export function estimateInput(request: ModelRequest): number {
  return request.messages.reduce(
    (sum, message) => sum + messageTokens(message),
    headerTokens(request),
  )
}

/** For a request, and a reply of this size. */
export function estimateUsage(request: ModelRequest, replySize: number): Usage {
  return {
    inputTokens: estimateInput(request),
    outputTokens: Math.ceil(replySize / BYTES_PER_TOKEN),
    estimated: true,
  }
}

/** A cost that the adapter gave stands. */
export function priced(usage: Usage, price: Price | undefined): Usage {
  if (!price || usage.cost !== undefined) return usage
  const {
    inputTokens,
    outputTokens,
    cachedInputTokens: read = 0,
    cacheWriteTokens: written = 0,
  } = usage
  const { input, output, cachedInput = input, cacheWrite = input } = price
  const fresh = Math.max(0, inputTokens - read - written)
  return {
    ...usage,
    cost: (fresh * input + read * cachedInput + written * cacheWrite + outputTokens * output) / 1e6,
  }
}
