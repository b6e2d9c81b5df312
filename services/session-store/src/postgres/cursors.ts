import { setTimeout as sleep } from 'node:timers/promises'
import {
  type RelayCursors,
  recordOf,
  type SessionSelection,
  type StreamMark,
  type Tables,
} from '@drover/plugin/store'
import { Locked } from '@drover/runtime/store-handler'
import { type Kysely, type RawBuilder, sql } from 'kysely'

const REWIND_PAGE = 1000
const REWIND_TRIES = 100
const REWIND_RETRY_MS = 30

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

/** Rewinds the sessions whose rows are not locked, and returns the others. */
async function rewindUnlocked(db: Kysely<Tables>, uids: readonly string[]): Promise<string[]> {
  const { rows } = await sql<{ uid: string }>`
    with free as materialized (select uid from sessions where uid = any(${uids}) for no key update skip locked),
    rewound as (update sessions set relayed = 0, unrelayed = true, stream_seq = 0 where uid = any(array(select uid from free)))
    select uid from sessions where uid = any(${uids}) except select uid from free`.execute(db)
  return rows.map(({ uid }) => uid)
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

    // This skips rows that a commit has locked, so the two cannot deadlock. Its lock on the
    // stream's row orders it before or after a change of epoch.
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

    // A page at a time, so that no commit waits long. It never waits for one row while it holds
    // others.
    async rewind(selection) {
      let count = 0
      let locked: string[] = []
      for (let after: string | undefined = '00000000-0000-0000-0000-000000000000'; after; ) {
        const page = db
          .selectFrom('sessions')
          .select('uid')
          .where('uid', '>', after)
          .where(selected(selection))
        const uids: string[] = (await page.orderBy('uid').limit(REWIND_PAGE).execute()).map(
          ({ uid }) => uid,
        )
        locked.push(...(await rewindUnlocked(db, uids)))
        count += uids.length
        after = uids.at(-1)
      }
      for (let tries = 0; locked.length > 0; tries++) {
        if (tries === REWIND_TRIES)
          throw new Locked(
            `${locked.length} sessions are locked by another transaction in PostgreSQL`,
          )
        await sleep(REWIND_RETRY_MS)
        locked = await rewindUnlocked(db, locked)
      }
      return count
    },

    async streamMark() {
      return (await sql<StreamMark>`select epoch, id, seq::float8 from event_stream`.execute(db))
        .rows[0] as StreamMark
    },

    async replaceStreamMark(known, { epoch, id, seq }) {
      const { numAffectedRows } = await sql`
        update event_stream set epoch = greatest(epoch, ${epoch}), id = ${id}, seq = ${seq}
        where id = ${known.id} and seq = ${known.seq}`.execute(db)
      return numAffectedRows === 1n
    },
  }
}
