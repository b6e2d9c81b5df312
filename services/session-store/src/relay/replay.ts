import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { ReplayEvents } from '@drover/contracts/replay'
import type { StreamMark } from '@drover/plugin/persistence'
import { serve } from '@drover/runtime/serve'
import { fence } from './stream.ts'

export const inject = ['bus', 'persistence']

/** `drover replay`. It only moves cursors back: the relay does the rest, and goes on with it whatever dies. */
export function apply(ctx: Context): void {
  const { persistence } = ctx
  serve(ctx, ReplayEvents, async ({ tenant, session, since }, { signal }) => {
    const selection = {
      tenant,
      id: session,
      since: since === undefined ? undefined : new Date(since),
    }
    // A cursor that is about to be stored would otherwise undo the rewind.
    let fenced: StreamMark | undefined
    while (!fenced) fenced = await fence(persistence, await persistence.streamMark())
    const sessions = await persistence.rewind(selection)
    // A session that is written to meanwhile may never stand still. Its own commits make the relay take it up.
    const rewoundAt = Date.now()
    while (
      !signal.aborted &&
      (await persistence.unrelayed(Date.now() - rewoundAt, selection)).length > 0
    )
      await sleep(200)
    return { sessions }
  })
}
