import {
  type Context,
  DroverError,
  method,
  openMetrics,
  runPeriodically,
  z,
} from 'drover-harness/plugin'
import type {} from 'drover-harness/plugin/http'

export const service = ['session-store', 'api']
export const inject = ['rpc']

const CountWords = method<{ words: number; servedBy: string }>()(
  'session-store',
  'words.count',
  z.object({ text: z.string().max(20) }),
)

/** Serves a method in the store, and calls it from a route in the API. */
export async function apply(ctx: Context): Promise<void> {
  if (ctx.host.service === 'api') {
    ctx.inject(['http'], ({ http }) => {
      http.app.post('/v1/words', { schema: { body: z.object({ text: z.string() }) } }, ({ body }) =>
        ctx.rpc.call(CountWords, body),
      )
    })
    return
  }
  ctx.rpc.serve(CountWords, ({ text }) => {
    if (!text) throw new DroverError('NOT_FOUND', 'there are no words')
    return { words: text.split(' ').length, servedBy: ctx.host.service }
  })
  const ticks = (await openMetrics(ctx))?.counter('words_ticks_total', 'Runs of the task', [])
  runPeriodically(ctx, 20, 'counting ticks', async () => ticks?.inc())
}
