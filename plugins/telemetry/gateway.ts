import type { Context } from '@deepseek-ai/cordis'
import type {} from '@drover/runtime/llm'
import { openMeters } from '@drover/runtime/metrics'

export async function apply(ctx: Context): Promise<void> {
  const meters = await openMeters(ctx)
  if (!meters) return
  const firstToken = meters.histogram(
    'drover_first_token_seconds',
    'From a model request to the first chunk of its reply.',
    ['provider'],
  )

  // A generator here would cost every chunk a promise or two. This touches only the first.
  ctx.on('llm/stream', ({ request }, next) => ({
    [Symbol.asyncIterator]() {
      let askedAt: number | undefined = performance.now()
      const chunks = next()[Symbol.asyncIterator]()
      return {
        return: chunks.return?.bind(chunks),
        next() {
          const since = askedAt
          if (since === undefined) return chunks.next()
          askedAt = undefined
          return chunks.next().then((chunk) => {
            firstToken.observe(
              { provider: request.route.provider },
              (performance.now() - since) / 1000,
            )
            return chunk
          })
        },
      }
    },
  }))
}
