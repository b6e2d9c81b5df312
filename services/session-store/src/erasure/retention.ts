import type { Context } from '@deepseek-ai/cordis'
import { Id, MAIN_LANE } from '@drover/contracts/ids'
import { chore } from '@drover/plugin/serve'
import { sql } from 'kysely'
import { z } from 'zod'

const DAY_MS = 86_400_000
const BATCH = 500
const LONGEST_ROUND_MS = 600_000

const idleDays = z.number().positive().max(36_500).nullable()

export const Config = z.strictObject({
  idleDays: idleDays.default(null).describe('A session that is idle for this long is erased. By default none ever is'),
  tenants: z.record(Id, z.strictObject({ idleDays })).default({}).describe("Exceptions. null keeps a tenant's sessions"),
})

export const inject = ['database', 'erasure']

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const { erasure, host } = ctx
  const { db } = ctx.database
  const exceptions = Object.entries(config.tenants).map(([tenant, { idleDays }]) => ({ tenant, idleDays }))
  const rules = [{ tenant: undefined, idleDays: config.idleDays }, ...exceptions].flatMap(({ tenant, idleDays }) =>
    idleDays === null ? [] : [{ tenant, ms: idleDays * DAY_MS }],
  )
  // A `drover run` has a tree of its own, and must not expire the sessions of the deployment beside it.
  if (rules.length === 0 || host.lane !== MAIN_LANE) return

  async function expire({ tenant, ms }: (typeof rules)[number]): Promise<void> {
    const cutoff = new Date(Date.now() - ms)
    const expired = db
      .selectFrom('sessions')
      .select('uid')
      .where(tenant ? sql<boolean>`tenant = ${tenant}` : sql<boolean>`tenant <> all(${Object.keys(config.tenants)}::text[])`)
      .where('state', '=', 'idle')
      .where('updated_at', '<', cutoff)
      // A subagent goes with its parent.
      .where(sql<boolean>`parent_of(origin) is null`)
      .orderBy('uid')
      .limit(BATCH)
    for (let batch = await expired.execute(); batch.length > 0; ) {
      let last = ''
      for ({ uid: last } of batch) {
        if (host.stopping.aborted) return
        await erasure.erase(last, cutoff)
      }
      batch = await expired.where('uid', '>', last).execute()
    }
  }

  const roundMs = Math.max(250, Math.min(LONGEST_ROUND_MS, ...rules.map(({ ms }) => ms / 2)))
  chore(ctx, roundMs, 'the expiry of sessions', async () => {
    for (const rule of rules) await expire(rule)
  })
}
