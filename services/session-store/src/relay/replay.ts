import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { ReplayEvents } from '@drover/contracts/replay'
import type { StreamMark } from '@drover/plugin/store'
import { fence } from './stream.ts'

export const inject = ['rpc', 'persistence']

/**
 * Serves `drover replay`. It only moves cursors back. The relay then sends the events, and
 * continues after any crash.
 */
export function apply(ctx: Context): void {
  const { persistence } = ctx
  ctx.rpc.serve(ReplayEvents, async ({ tenant, session, since }, { signal }) => {
    const selection = {
      tenant,
      id: session,
      since: since === undefined ? undefined : new Date(since),
    }
    // Begin a new epoch first. Otherwise a cursor that is about to be saved would undo the rewind.
    let fenced: StreamMark | undefined
    while (!fenced) fenced = await fence(persistence, await persistence.streamMark())
    const sessions = await persistence.rewind(selection)
    // Wait only for sessions with no write since the rewind. A busy session may never be fully
    // caught up, and its own commits make the relay send its events.
    const rewoundAt = Date.now()
    while (
      !signal.aborted &&
      (await persistence.unrelayed(Date.now() - rewoundAt, selection)).length > 0
    )
      await sleep(200)
    return { sessions }
  })
}
