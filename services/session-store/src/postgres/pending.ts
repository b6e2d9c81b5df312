import type { Ledger, Persistence, RelayCursors } from '@drover/plugin/persistence'
import { type Kysely, sql } from 'kysely'
import { isUnheld } from '../log/ledger.ts'
import { cursors } from './cursors.ts'
import { recordOf } from './rows.ts'
import type { Tables } from './tables.ts'

type Owed = Pick<
  Persistence,
  | 'census'
  | 'dependingOn'
  | 'overdue'
  | 'waitingCalls'
  | 'backlog'
  | 'nextInBacklog'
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
        .$if(keeper !== undefined, (query) => query.where('keeper', '=', keeper as string))
        .where('updated_at', '<', new Date(Date.now() - ms))
        .execute()
      return rows.map(recordOf)
    },

    // Only a pool that is short of workers needs this, so it reads the running sessions' ledgers, and no step writes an index.
    async waitingCalls(lane, pool, sessions) {
      const { rows } = await sql<{ tenant: string; id: string; uid: string; ledger: string }>`
        select tenant, id, uid, ledger from (
          select tenant, id, uid, ledger, row_number() over (partition by tenant order by updated_at) as place from sessions
          where state = 'running' and lane = ${lane} and strpos(ledger, ${`"pool":"${pool}","state":"queued"`}) > 0
        ) ranked where place <= ${sessions}`.execute(db)
      const calls = rows.flatMap(({ ledger, ...session }) =>
        (JSON.parse(ledger) as Ledger).calls
          .filter((call) => call.pool === pool && isUnheld(call))
          .map(({ id, seq, resume }) => ({ session, callId: id, seq: resume.at(-1) ?? seq })),
      )
      const times = await sql<{ time: Date | null }>`
        select (select time from events where session = k.uid and seq = k.seq)
        from unnest(${calls.map(({ session }) => session.uid)}::uuid[], ${calls.map(({ seq }) => seq)}::int[]) with ordinality as k(uid, seq, n)
        order by n`.execute(db)
      return calls.map(({ session, callId }, index) => ({
        session,
        callId,
        queuedAt: Number(times.rows[index]?.time),
      }))
    },

    async backlog(lane) {
      const rows = await inState('queued', lane)
        .select(['tenant', count])
        .groupBy('tenant')
        .execute()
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
  }
}
