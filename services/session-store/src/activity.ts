import type { Context } from '@deepseek-ai/cordis'
import {
  ACTIVITY_BUCKET_MS,
  ACTIVITY_BUCKETS,
  type Activity,
  GetActivity,
  GetQueueDepths,
} from '@drover/contracts/fleet'
import type { LoadedSession } from '@drover/plugin/store'

export const inject = ['bus', 'rpc']

/**
 * Keeps recent activity in memory, for the console's fleet view. Use Prometheus for longer history.
 */
export function apply(ctx: Context): void {
  const { bus } = ctx
  const buckets: Activity[] = []
  const stepStarts = new WeakMap<LoadedSession, number>()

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

  ctx.on('store/committed', ({ session, events, operation }) => {
    if (operation.kind !== 'decision') return
    const now = Date.now()
    const bucket = bucketAt(now)
    for (const event of events) {
      if (event.type === 'step/start') stepStarts.set(session, now)
      if (event.type === 'step/end') {
        bucket.steps++
        bucket.stepMs += now - (stepStarts.get(session) ?? now)
      }
      if (event.type !== 'assistant/message') continue
      const { inputTokens, outputTokens, cost } = event.data.usage
      bucket.tokens += inputTokens + outputTokens
      if (cost === undefined) bucket.unpriced++
      else bucket.cost += cost
    }
  })

  ctx.rpc.serve(GetActivity, () => buckets)
  ctx.rpc.serve(GetQueueDepths, () => bus.queueDepths())
}
