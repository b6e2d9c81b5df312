import type { Context } from '@drover/plugin'
import { openMetrics } from '@drover/plugin'

/** Measures each model request's time to first token. */
export async function apply(ctx: Context): Promise<void> {
  const metrics = await openMetrics(ctx)
  if (!metrics) return
  const firstToken = metrics.histogram(
    'drover_first_token_seconds',
    'From a model request to the first chunk of its reply.',
    ['provider'],
  )

  // An async generator would add a promise or two to every chunk. This wraps only the first chunk.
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
