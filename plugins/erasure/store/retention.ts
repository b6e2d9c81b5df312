import { Id } from '@drover/contracts/ids'
import { type Context, runPeriodically, z } from '@drover/plugin'
import { sql } from '@drover/plugin/store'
import { NIL } from 'uuid'
import { BATCH_SIZE, type Erasure } from './erasure.ts'
import { pacer } from './pacer.ts'

const DAY_MS = 86_400_000
const LONGEST_ROUND_MS = 600_000

const idleDays = z.number().positive().max(36_500).nullable()

export const Config = z.strictObject({
  idleDays: idleDays
    .default(null)
    .describe(
      'Erases a session once it has been idle for this many days. By default sessions are kept',
    ),
  tenants: z
    .record(Id, z.strictObject({ idleDays }))
    .default({})
    .describe("Overrides idleDays for single tenants. With null, that tenant's sessions are kept"),
})

/** A retention period. Without a tenant, it applies to those that have no rule of their own. */
interface Rule {
  tenant: string | undefined
  ms: number
}

/** A session that is not a subagent. */
interface Root {
  tenant: string
  uid: string
}

export const inject = ['database', 'erasure']

/** Erases sessions that have been idle for longer than their retention period. */
export function apply(ctx: Context & { erasure: Erasure }, config: z.infer<typeof Config>): void {
  const { erasure, host } = ctx
  const { db } = ctx.database
  const exceptions = Object.entries(config.tenants).map(([tenant, { idleDays }]) => ({
    tenant,
    idleDays,
  }))
  const rules = [{ tenant: undefined, idleDays: config.idleDays }, ...exceptions].flatMap(
    ({ tenant, idleDays }) => (idleDays === null ? [] : [{ tenant, ms: idleDays * DAY_MS }]),
  )
  // A `drover run` has its own configuration, and must not expire the sessions of a deployment
  // that shares its database.
  if (rules.length === 0 || host.isOneOff) return
  const pace = pacer(host.stopping)('retention')

  /**
   * Scans one page of sessions after the uid `after`. A root has expired if it and all its
   * subagents have been idle since the cutoff.
   */
  async function scan(
    { tenant }: Rule,
    cutoff: Date,
    after: string,
  ): Promise<{ last: string | null; expired: Root[] }> {
    const covered = tenant
      ? sql`tenant = ${tenant}`
      : sql`tenant <> all(${Object.keys(config.tenants)}::text[])`
    const { rows } = await sql<{ last: string | null; expired: Root[] }>`
      with recursive page as (
        select uid, tenant, origin, state, updated_at from sessions
        where uid > ${after} order by uid limit ${BATCH_SIZE}),
      family(root, tenant, uid, idle) as (
        select uid, tenant, uid, true from page
        where ${covered} and state = 'idle' and updated_at < ${cutoff} and parent_of(origin) is null
        union all
        select root, tenant, child.* from family, lateral (
          select uid, state = 'idle' and updated_at < ${cutoff} from sessions
          where parent_of(origin) = family.uid offset 0) child)
      select (select uid from page order by uid desc limit 1) as last,
        coalesce(json_agg(expired), '[]') as expired
      from (
        select root as uid, tenant from family group by root, tenant having bool_and(idle)) expired
    `.execute(db)
    return rows[0] ?? { last: null, expired: [] }
  }

  async function expire(rule: Rule): Promise<void> {
    const cutoff = new Date(Date.now() - rule.ms)
    for (let after: string | null = NIL; after !== null; ) {
      const from: string = after
      const { last, expired } = await pace(() => scan(rule, cutoff, from))
      for (const [tenant, roots] of Map.groupBy(expired, ({ tenant }) => tenant)) {
        const uids = roots.map(({ uid }) => uid)
        await pace(() => erasure.erase(tenant, uids, { idleSince: cutoff }))
      }
      after = last
    }
  }

  const roundMs = Math.max(250, Math.min(LONGEST_ROUND_MS, ...rules.map(({ ms }) => ms / 2)))
  runPeriodically(ctx, roundMs, 'the expiry of sessions', async () => {
    for (const rule of rules) await expire(rule)
  })
}
