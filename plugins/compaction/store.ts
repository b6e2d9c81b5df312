import { FindCheckpoint, RequestCompaction } from '@drover/contracts/context'
import type { Context, EventDraft } from '@drover/plugin'
import { lastEvent, receipt } from '@drover/plugin/store'

export const inject = ['rpc', 'persistence', 'intake']

/** Accepts requests to compact a session, and finds its latest compaction for readers. */
export function apply(ctx: Context): void {
  const { persistence, intake } = ctx

  ctx.rpc.serve(RequestCompaction, async ({ caller, key, id }) => {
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

  ctx.rpc.serve(FindCheckpoint, async ({ session, until }) => {
    return (await lastEvent(persistence, session, 'compaction/applied', until))?.seq ?? 0
  })
}
