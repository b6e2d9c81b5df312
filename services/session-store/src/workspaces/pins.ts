import { type Address, laneAt } from '@drover/contracts/subjects'
import { PinWorkspace, UnpinWorkspace } from '@drover/contracts/workspaces'
import { runPeriodically } from '@drover/plugin'
import { type LostPin, noSuchSession, pinLostKind } from '@drover/plugin/store'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import type { StoreContext } from '../log/journal.ts'
import type {} from '../work/takeover.ts'

export const inject = ['rpc', 'database', 'persistence', 'jobs', 'liveness']

const ROUND_MS = 1000

/**
 * Records which workers have pinned workspaces, and turns each pin of a lost worker into a job.
 * `takeover.ts` cannot do that, because a pin outlives its turn.
 */
export function apply(ctx: StoreContext): void {
  const { persistence, jobs, host } = ctx
  const { db } = ctx.database
  const liveness = ctx.liveness()

  async function reportLost(worker: Address): Promise<void> {
    await db.transaction().execute(async (tx) => {
      const pins = await tx
        .deleteFrom('workspace_pins')
        .where('worker', '=', worker)
        .returningAll()
        .execute()
      const lost = pins.map(({ tenant, session, id }) => {
        const payload: LostPin = { id, worker }
        return { kind: pinLostKind(/^[^/]+(?=\/)/.exec(id)?.[0]), tenant, uid: session, payload }
      })
      await jobs.add(lost, tx)
    })
    jobs.runNow()
  }

  ctx.rpc.serve(PinWorkspace, async ({ session, id, pool }, { from: worker }) => {
    const info = (await persistence.load(session.uid))?.info
    if (!info) throw noSuchSession(session)
    const { tenant, uid } = info
    await db
      .insertInto('workspace_pins')
      .values({ tenant, session: uid, id, workspace: workspaceKeyOf(info), worker, pool })
      .onConflict((conflict) => conflict.columns(['session', 'id']).doUpdateSet({ worker, pool }))
      .execute()
  })

  ctx.rpc.serve(UnpinWorkspace, async ({ session, id }, { from }) => {
    await db
      .deleteFrom('workspace_pins')
      .where('session', '=', session.uid)
      .where('id', '=', id)
      .where('worker', '=', from)
      .execute()
  })

  runPeriodically(ctx, ROUND_MS, 'checking the workers that pin workspaces', async () => {
    const pins = await db
      .selectFrom('workspace_pins')
      .innerJoin('sessions', 'uid', 'session')
      .select(['worker', 'lane'])
      .distinct()
      .execute()
    // A session may have come here from the lane of a `drover run` that was killed.
    const ours = pins.filter(({ worker, lane }) => [laneAt(worker), lane].includes(host.lane))
    const { gone } = await liveness.check([...new Set(ours.map(({ worker }) => worker))])
    for (const worker of gone) await reportLost(worker)
  })
}
