import type { Persistence, RelayCursors } from '@drover/plugin/persistence'
import { type Kysely, sql } from 'kysely'
import { cursors } from './cursors.ts'
import { recordOf } from './rows.ts'
import type { Tables } from './tables.ts'

type Owed = Pick<
  Persistence,
  | 'census'
  | 'dependingOn'
  | 'overdue'
  | 'backlog'
  | 'nextInBacklog'
  | 'takeJobs'
  | 'postponeJob'
  | 'finishJobs'
  | keyof RelayCursors
>

/** The queries by which the store finds work that is owed. Each reads one partial index, so idle sessions cost nothing. */
export function owed(db: Kysely<Tables>): Owed {
  const inState = (state: 'running' | 'queued', lane: string) =>
    db.selectFrom('sessions').where('state', '=', sql.lit(state)).where('lane', '=', lane)
  const count = sql<number>`count(*)::int`.as('sessions')

  return {
    ...cursors(db),

    async census(lane) {
      const rows = await inState('running', lane)
        .select(['tenant', 'keeper', 'holders', count])
        .groupBy(['tenant', 'keeper', 'holders'])
        .execute()
      return rows.map(({ tenant, keeper, holders, sessions }) => ({
        tenant,
        sessions,
        addresses: [keeper, ...holders.split(' ').filter(Boolean)],
      }))
    },

    async dependingOn(lane, address) {
      const rows = await inState('running', lane)
        .select('uid')
        .where(sql<boolean>`strpos(keeper || ' ' || holders, ${address}) > 0`)
        .execute()
      return rows.map(({ uid }) => uid)
    },

    async overdue(lane, keeper, ms) {
      const rows = await inState('running', lane)
        .selectAll()
        .where('keeper', '=', keeper)
        .where('updated_at', '<', new Date(Date.now() - ms))
        .execute()
      return rows.map(recordOf)
    },

    async backlog(lane) {
      const rows = await inState('queued', lane).select(['tenant', count]).groupBy('tenant').execute()
      return new Map(rows.map(({ tenant, sessions }) => [tenant, sessions]))
    },

    async nextInBacklog(lane, tenant, limit) {
      const rows = await inState('queued', lane)
        .select('uid')
        .where('tenant', '=', tenant)
        .orderBy('queued_at')
        .limit(limit)
        .execute()
      return rows.map(({ uid }) => uid)
    },

    async takeJobs(lane, kinds, leaseMs) {
      const { rows } = await sql<{
        id: string
        tenant: string
        session: string
        kind: string
        payload: string
        attempts: number
      }>`
        with taken as materialized (
          select id from jobs where lane = ${lane} and due <= now() and kind = any(${kinds}) order by due limit 200 for update skip locked)
        update jobs set attempts = attempts + 1, due = now() + make_interval(secs => ${leaseMs / 1000})
        where id = any(array(select id from taken)) returning *`.execute(db)
      return rows.map(({ id, tenant, session, kind, payload, attempts }) => ({
        id,
        tenant,
        uid: session,
        kind,
        payload: JSON.parse(payload),
        attempt: attempts,
      }))
    },

    async postponeJob(id, ms) {
      await sql`update jobs set due = now() + make_interval(secs => ${ms / 1000}) where id = ${id}`.execute(db)
    },

    async finishJobs(ids) {
      await db.deleteFrom('jobs').where(sql<boolean>`id = any(${ids})`).execute()
    },
  }
}
