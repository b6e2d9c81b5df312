import type { Context } from '@deepseek-ai/cordis'
import { FindCheckpoint, RequestCompaction } from '@drover/contracts/context'
import type { EventDraft, SessionEvent } from '@drover/contracts/events'
import { serve } from '@drover/runtime/serve'
import { receipt } from '@drover/session-store/intake/intake'

export const inject = ['bus', 'persistence', 'intake']

/** Takes callers' requests to compact, and tells readers where they can start. */
export function apply(ctx: Context): void {
  const { persistence, intake } = ctx

  serve(ctx, RequestCompaction, async ({ caller, key, id }) => {
    const events: EventDraft[] = [
      { type: 'compaction/requested', data: { principal: caller.principal } },
    ]
    const { seq } = await intake.submit({
      caller,
      id,
      events,
      receipts: [receipt(`key ${key}`, ['compact', id])],
    })
    return { seq }
  })

  serve(ctx, FindCheckpoint, async ({ session, until }) => {
    const { json } = await persistence.read(session, {
      until,
      types: ['compaction/applied'],
      limit: 1,
      newestFirst: true,
    })
    return (JSON.parse(json) as SessionEvent[])[0]?.seq ?? 0
  })
}
