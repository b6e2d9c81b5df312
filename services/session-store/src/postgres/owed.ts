import type { Persistence } from '@drover/plugin/persistence'
import { type Kysely, sql } from 'kysely'
import { recordOf } from './rows.ts'
import type { Tables } from './tables.ts'

type Owed = Pick<
  Persistence,
  'census' | 'dependingOn' | 'overdue' | 'backlog' | 'nextInBacklog' | 'unrelayed' | 'markRelayed' | 'takeJobs' | 'finishJobs'
>

/** The queries by which the store finds work that is owed. Each reads one partial index, so idle sessions cost nothing. */
export function owed(db: Kysely<Tables>): Owed {
  const inState = (state: 'running' | 'queued', lane: string) =>
    db.selectFrom('sessions').where('state', '=', sql.lit(state)).where('lane', '=', lane)
  const count = sql<number>`count(*)::int`.as('sessions')

  return {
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

    async unrelayed(ms) {
      const query = db
        .selectFrom('sessions')
        .selectAll()
        .where(sql<boolean>`unrelayed`)
        .where('updated_at', '<', new Date(Date.now() - ms))
      return (await query.orderBy('uid').limit(500).execute()).map(recordOf)
    },

    // It passes over rows that a commit has locked, so the two can never deadlock.
    async markRelayed(cursors) {
      const { rows } = await sql<{ uid: string }>`
        update sessions s set relayed = greatest(s.relayed, c.seq), unrelayed = s.head > greatest(s.relayed, c.seq)
        from (
          select uid, (${[...cursors.values()]}::int[])[array_position(${[...cursors.keys()]}::uuid[], uid)] as seq
          from sessions where uid = any(${[...cursors.keys()]}::uuid[]) for no key update skip locked
        ) c
        where s.uid = c.uid returning s.uid`.execute(db)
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

    async finishJobs(ids) {
      await db.deleteFrom('jobs').where(sql<boolean>`id = any(${ids})`).execute()
    },
  }
}
