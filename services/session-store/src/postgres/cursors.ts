import type { RelayCursors, SessionSelection, StreamMark } from '@drover/plugin/persistence'
import { type Kysely, type RawBuilder, sql } from 'kysely'
import { recordOf } from './rows.ts'
import type { Tables } from './tables.ts'

const REWIND_PAGE = 1000

function selected({ tenant, id, since, beyond }: SessionSelection): RawBuilder<boolean> {
  const conditions = [
    sql`true`,
    tenant !== undefined && sql`tenant = ${tenant}`,
    id !== undefined && sql`id = ${id}`,
    since !== undefined && sql`updated_at >= ${since}`,
    beyond !== undefined && sql`stream_seq > ${beyond}`,
  ]
  return sql`${sql.join(conditions.filter(Boolean), sql` and `)}`
}

export function cursors(db: Kysely<Tables>): RelayCursors {
  return {
    async unrelayed(ms, selection = {}) {
      const query = db
        .selectFrom('sessions')
        .selectAll()
        .where(sql<boolean>`unrelayed`)
        .where(selected(selection))
        .where('updated_at', '<', new Date(Date.now() - ms))
      return (await query.orderBy('uid').limit(500).execute()).map(recordOf)
    },

    // It passes over rows that a commit has locked, so the two can never deadlock. Its lock on the stream's row
    // orders it before or after a change of epoch.
    async markRelayed(advances, { epoch, seq }) {
      const { rows } = await sql<{ uid: string; relayed: number }>`
        with mark as (update event_stream set seq = greatest(seq, ${seq}) where epoch = ${epoch} returning seq),
        moved as materialized (
          select uid, case when relayed >= c.start then greatest(relayed, c.stop) else relayed end as relayed
          from unnest(${advances.map(({ uid }) => uid)}::uuid[], ${advances.map(({ from }) => from)}::int[],
            ${advances.map(({ to }) => to)}::int[]) as c(uid, start, stop)
          join sessions using (uid) where exists (select from mark) for no key update of sessions skip locked)
        update sessions s set relayed = moved.relayed, unrelayed = s.head > moved.relayed, stream_seq = greatest(s.stream_seq, ${seq})
        from moved where s.uid = moved.uid returning s.uid, s.relayed`.execute(db)
      return new Map(rows.map(({ uid, relayed }) => [uid, relayed]))
    },

    // A page at a time, locked in the order that commits lock in, so that no commit waits long.
    async rewind(selection) {
      let count = 0
      for (let after: string | undefined = '00000000-0000-0000-0000-000000000000'; after; ) {
        const { rows }: { rows: { uid: string }[] } = await sql<{ uid: string }>`
          with page as materialized (
            select uid from sessions where uid > ${after} and ${selected(selection)} order by uid limit ${REWIND_PAGE} for no key update),
          rewound as (update sessions set relayed = 0, unrelayed = true, stream_seq = 0 where uid = any(array(select uid from page)))
          select uid from page order by uid`.execute(db)
        count += rows.length
        after = rows.at(-1)?.uid
      }
      return count
    },

    async streamMark() {
      return (await sql<StreamMark>`select epoch, id, seq::float8 from event_stream`.execute(db)).rows[0] as StreamMark
    },

    async replaceStreamMark(known, { epoch, id, seq }) {
      const { numAffectedRows } = await sql`
        update event_stream set epoch = greatest(epoch, ${epoch}), id = ${id}, seq = ${seq}
        where id = ${known.id} and seq = ${known.seq}`.execute(db)
      return numAffectedRows === 1n
    },
  }
}
