import type { Context } from '@deepseek-ai/cordis'
import {
  ACTIVITY_BUCKET_MS,
  ACTIVITY_BUCKETS,
  type Activity,
  GetActivity,
  GetQueueDepths,
} from '@drover/contracts/fleet'
import { STREAMS } from '@drover/contracts/subjects'
import { serve } from '@drover/runtime/serve'
import type { Entry } from './log/entry.ts'

export const inject = ['bus']

/** Feeds the console's fleet view, from memory. Lasting history is for Prometheus. */
export function apply(ctx: Context): void {
  const { bus, host } = ctx
  const buckets: Activity[] = []
  const stepStarts = new WeakMap<Entry, number>()

  function bucketAt(now: number): Activity {
    const at = now - (now % ACTIVITY_BUCKET_MS)
    const last = buckets.at(-1)
    if (last && last.at >= at) return last
    if (
      buckets.push({ at, steps: 0, stepMs: 0, tokens: 0, cost: 0, unpriced: 0 }) > ACTIVITY_BUCKETS
    )
      buckets.shift()
    return bucketAt(now)
  }

  ctx.on('store/committed', ({ entry, events, operation }) => {
    if (operation.kind !== 'decision') return
    const now = Date.now()
    const bucket = bucketAt(now)
    for (const event of events) {
      if (event.type === 'step/start') stepStarts.set(entry, now)
      if (event.type === 'step/end') {
        bucket.steps++
        bucket.stepMs += now - (stepStarts.get(entry) ?? now)
      }
      if (event.type !== 'assistant/message') continue
      const { inputTokens, outputTokens, cost } = event.data.usage
      bucket.tokens += inputTokens + outputTokens
      if (cost === undefined) bucket.unpriced++
      else bucket.cost += cost
    }
  })

  serve(ctx, GetActivity, () => buckets)
  serve(ctx, GetQueueDepths, async () => {
    const consumers = await Array.fromAsync((await bus.jetStream()).consumers.list(STREAMS.work))
    const prefix = `${host.lane}-`
    return consumers.flatMap(({ name, num_pending }) =>
      name.startsWith(prefix) ? [{ name: name.slice(prefix.length), waiting: num_pending }] : [],
    )
  })
}
