import type { Content } from '@drover/contracts/content'
import type { Message, ModelRequest, Price, Usage } from '@drover/contracts/llm'

const CHARACTERS_PER_TOKEN = 4
const IMAGE_CHARACTERS = 6000

function sizeOfContent(content: Content): number {
  if (typeof content === 'string') return content.length
  return content.reduce((sum, part) => sum + (part.type === 'text' ? part.text.length : IMAGE_CHARACTERS), 0)
}

function sizeOf(message: Message): number {
  if (message.role !== 'assistant') return sizeOfContent(message.content)
  return message.toolCalls.reduce((sum, call) => sum + call.name.length + call.arguments.length, message.text.length)
}

/** For a request, and a reply of so many characters. */
export function estimateUsage({ system, tools, messages }: ModelRequest, replySize: number): Usage {
  const size = messages.reduce((sum, message) => sum + sizeOf(message), system.length + JSON.stringify(tools).length)
  return {
    inputTokens: Math.ceil(size / CHARACTERS_PER_TOKEN),
    outputTokens: Math.ceil(replySize / CHARACTERS_PER_TOKEN),
    estimated: true,
  }
}

/** A cost that the adapter gave stands. */
export function priced(usage: Usage, price: Price | undefined): Usage {
  if (!price || usage.cost !== undefined) return usage
  const { inputTokens, outputTokens, cachedInputTokens: read = 0, cacheWriteTokens: written = 0 } = usage
  const { input, output, cachedInput = input, cacheWrite = input } = price
  const fresh = Math.max(0, inputTokens - read - written)
  return { ...usage, cost: (fresh * input + read * cachedInput + written * cacheWrite + outputTokens * output) / 1e6 }
}
