import { type Context, textOf } from 'drover-harness/plugin'

export const service = 'llm-gateway'
export const inject = ['llm']

export function apply(ctx: Context): void {
  ctx.llm.register({
    provider: 'parrot',
    contextWindow: () => 64_000,
    async *stream({ request: { route, messages } }) {
      const last = messages.at(-1)
      yield {
        type: 'text',
        text: `${route.model}: ${last?.role === 'user' ? textOf(last.content) : ''}`,
      }
      yield { type: 'usage', usage: { inputTokens: 3, outputTokens: 4 } }
      yield { type: 'finish', reason: 'stop' }
    },
  })
  ctx.on('llm/stream', async function* ({ agent }, next) {
    for await (const chunk of next())
      yield agent.name === 'polly' && chunk.type === 'text'
        ? { ...chunk, text: chunk.text.toUpperCase() }
        : chunk
  })
}
