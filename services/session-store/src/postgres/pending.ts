import type { SessionRef } from '@drover/contracts/sessions'
import {
  type Ledger,
  type Persistence,
  type RelayCursors,
  recordOf,
  type Tables,
} from '@drover/plugin/store'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import { type Kysely, sql } from 'kysely'
import { isUnheld } from '../log/pending.ts'
import { cursors } from './cursors.ts'

type PendingWork = Pick<
  Persistence,
  | 'countRunning'
  | 'dependingOn'
  | 'stalled'
  | 'waitingCalls'
  | 'backlog'
  | 'nextInBacklog'
  | keyof RelayCursors
>

/**
 * The queries that find pending work. Each reads one partial index, so idle sessions cost nothing.
 */
export function pendingWork(db: Kysely<Tables>, lane: string): PendingWork {
  const inState = (state: 'running' | 'queued') =>
    db.selectFrom('sessions').where('state', '=', sql.lit(state)).where('lane', '=', lane)
  const count = sql<number>`count(*)::int`.as('sessions')

  return {
    ...cursors(db),

    async countRunning() {
      const rows = await inState('running')
        .select(['tenant', 'keeper', 'holders', count])
        .groupBy(['tenant', 'keeper', 'holders'])
        .execute()
      return rows.map(({ tenant, keeper, holders, sessions }) => ({
        tenant,
        sessions,
        addresses: [keeper, ...holders.split(' ').filter(Boolean)],
      }))
    },

    async dependingOn(address) {
      const rows = await inState('running')
        .select('uid')
        .where(sql<boolean>`strpos(keeper || ' ' || holders, ${address}) > 0`)
        .execute()
      return rows.map(({ uid }) => uid)
    },

    async stalled(ms, writer, { index, count } = { index: 0, count: 1 }) {
      const rows = await inState('running')
        .selectAll()
        .$if(writer !== undefined, (query) => query.where('keeper', '=', writer as string))
        .where('updated_at', '<', new Date(Date.now() - ms))
        // The last byte of a uid is random.
        .where(sql<boolean>`get_byte(uuid_send(uid), 15) % ${count} = ${index}`)
        .execute()
      return rows.map(recordOf)
    },

    // This scans the running sessions' ledgers. Only a pool that is short of workers needs it, and
    // an index would slow down every step.
    async waitingCalls(pool, sessions) {
      const { rows } = await sql<SessionRef & { ledger: string; origin: string | null }>`
        select tenant, id, uid, ledger, case when strpos(ledger, '"usesWorkspace"') > 0 then origin end as origin from (
          select tenant, id, uid, ledger, origin, row_number() over (partition by tenant order by updated_at) as place from sessions
          where state = 'running' and lane = ${lane} and strpos(ledger, ${`"pool":"${pool}","state":"queued"`}) > 0
        ) ranked where place <= ${sessions}`.execute(db)
      const calls = rows.flatMap(({ ledger, origin, ...session }) =>
        (JSON.parse(ledger) as Ledger).calls
          .filter((call) => call.pool === pool && isUnheld(call))
          .map(({ id, seq, resume, losses, usesWorkspace }) => ({
            session,
            callId: id,
            losses,
            seq: resume.at(-1) ?? seq,
            workspace:
              usesWorkspace && origin
                ? workspaceKeyOf({ ...session, ...JSON.parse(origin) })
                : undefined,
          })),
      )
      const times = await sql<{ time: Date | null }>`
        select (select time from events where session = k.uid and seq = k.seq)
        from unnest(${calls.map(({ session }) => session.uid)}::uuid[], ${calls.map(({ seq }) => seq)}::int[]) with ordinality as k(uid, seq, n)
        order by n`.execute(db)
      return calls.map(({ seq: _, ...call }, index) => ({
        ...call,
        queuedAt: Number(times.rows[index]?.time),
      }))
    },

    async backlog() {
      const rows = await inState('queued').select(['tenant', count]).groupBy('tenant').execute()
      return new Map(rows.map(({ tenant, sessions }) => [tenant, sessions]))
    },

    async nextInBacklog(tenant, limit) {
      const rows = await inState('queued')
        .select('uid')
        .where('tenant', '=', tenant)
        .orderBy('queued_at')
        .limit(limit)
        .execute()
      return rows.map(({ uid }) => uid)
    },
  }
}
