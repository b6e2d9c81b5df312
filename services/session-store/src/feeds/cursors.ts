import type { Context } from '@deepseek-ai/cordis'
import {
  FEED_LEASE_MS,
  type Feed,
  type FeedLease,
  type FeedProgress,
  SyncFeed,
} from '@drover/contracts/feeds'
import { runPeriodically } from '@drover/plugin'
import { infoOf, type SessionRow, type Tables } from '@drover/plugin/store'
import { type Kysely, sql } from 'kysely'
import type {} from '../postgres/database.ts'

type Db = Kysely<Tables>

/** A feed whose plugin has not run for this long is deleted, with its cursors. */
const RETIRE_DAYS = 30
const MAINTENANCE_MS = 60_000

/**
 * Raises each feed's head for the sessions that `uids` selects. A head only ever rises, so a repeat
 * is harmless. An agent's feed also has the sessions of the stored agents that extend it.
 */
const raiseHeads = (uids: ReturnType<typeof sql>, feed?: string) => sql`
  insert into feed_cursors as c (feed, session, tenant, head)
  select f.name, s.uid, s.tenant, s.head from sessions s join feeds f on case
    when f.agent is null then true
    when strpos(s.origin, '"stored":') = 0 then f.agent = s.agent
    else f.agent = coalesce(parseable(s.origin) #>> '{stored,extends}', s.agent) end
  where ${uids} ${feed ? sql`and f.name = ${feed}` : sql``}
    and not exists (select from feed_cursors known where known.session = s.uid and known.feed = f.name and known.head >= s.head)
  on conflict (session, feed) do update set head = excluded.head`

/**
 * Raises the heads of the sessions in `feed_news`, which lists those with newly relayed events. It
 * includes sessions that are not relayed yet, so that feeds do not wait for the relay.
 */
function applyNews(db: Db): Promise<unknown> {
  return sql`
    with news as (delete from feed_news returning session)
    ${raiseHeads(sql`s.uid = any(array(select session from news union (select uid from sessions where unrelayed limit 2000)))`)}`.execute(
    db,
  )
}

/** Registers a feed. New events are tracked from this commit on. `backfill` covers earlier ones. */
async function register(
  db: Db,
  { name, agent, from }: Feed,
): Promise<{ since: Date | null; filled: boolean }> {
  const { rows } = await sql<{ since: Date | null; filled: boolean }>`
    with seen as (
      insert into feeds as f (name, agent, since, filled, seen_at)
      values (${name}, ${agent ?? null}, ${from === 'now' ? new Date() : null}, ${from === 'now'}, now())
      on conflict (name) do update set seen_at = now() where f.seen_at < now() - interval '1 hour' returning since, filled)
    select * from seen union all select since, filled from feeds where name = ${name}`.execute(db)
  // Another replica registered it after this statement began.
  return rows[0] ?? register(db, { name, agent, from })
}

async function backfill(db: Db, feed: string): Promise<void> {
  const { rows } =
    await sql`update feeds set filled = true where name = ${feed} and not filled returning name`.execute(
      db,
    )
  if (rows.length > 0) await raiseHeads(sql`true`, feed).execute(db)
}

function saveProgress(
  db: Db,
  feed: string,
  holder: string,
  progress: FeedProgress[],
): Promise<unknown> {
  return sql`
    update feed_cursors c set seq = greatest(c.seq, p.seq), failures = p.failures,
      holder = case when p."releaseMs" is null then c.holder end,
      due = clock_timestamp() + coalesce(p."releaseMs", ${FEED_LEASE_MS}) * interval '1 ms'
    from json_to_recordset(${JSON.stringify(progress)}) as p(uid uuid, seq int, failures int, "releaseMs" int)
    where c.session = p.uid and c.feed = ${feed} and c.holder = ${holder}`.execute(db)
}

async function lease(db: Db, feed: string, holder: string, room: number): Promise<FeedLease[]> {
  const { rows } = await sql<SessionRow & { after: number; until: number; failures: number }>`
    with leased as (
      update feed_cursors set holder = ${holder}, due = clock_timestamp() + ${FEED_LEASE_MS} * interval '1 ms'
      where feed = ${feed} and session = any(array(
        select session from feed_cursors where feed = ${feed} and seq < head and due <= statement_timestamp() order by due limit ${room}))
      returning session, seq as after, head as until, failures)
    select s.*, until, failures, case when after > 0 then after else
      (select coalesce(max(seq) - 1, 0) from events where session = s.uid and type = 'session/forked') end as after
    from leased join sessions s on s.uid = leased.session`.execute(db)
  return rows.map((row) => ({
    session: infoOf(row),
    after: row.after,
    until: row.until,
    failures: row.failures,
  }))
}

export const inject = ['rpc', 'database']

/**
 * Keeps the cursors of durable consumers, one for each feed and session. Feeds read PostgreSQL and
 * no stream, so losing JetStream loses nothing.
 */
export function apply(ctx: Context): void {
  const { db } = ctx.database

  /** These statements each lock many cursors in no fixed order, so only one runs at a time. */
  const exclusively = <Result>(work: (db: Db) => Promise<Result>): Promise<Result> =>
    db.transaction().execute(async (transaction) => {
      await sql`select pg_advisory_xact_lock(hashtext('drover feeds'))`.execute(transaction)
      return work(transaction)
    })

  async function sync(
    feed: Feed,
    holder: string,
    progress: FeedProgress[],
    room: number,
  ): Promise<FeedLease[]> {
    const { since, filled } = await register(db, feed)
    return exclusively(async (db) => {
      if (!filled) await backfill(db, feed.name)
      if (progress.length > 0) await saveProgress(db, feed.name, holder, progress)
      if (room === 0) return []
      await applyNews(db)
      return (await lease(db, feed.name, holder, room)).map((leased) => ({
        ...leased,
        since: since?.toISOString(),
      }))
    })
  }

  ctx.rpc.serve(SyncFeed, ({ feed, progress, room }, { from }) => sync(feed, from, progress, room))

  runPeriodically(ctx, MAINTENANCE_MS, 'maintaining the feeds', () =>
    exclusively(async (db) => {
      await sql`
        with retired as (delete from feeds where seen_at < now() - ${RETIRE_DAYS} * interval '1 day' returning name)
        delete from feed_cursors where exists (select from retired) and feed in (select name from retired)`.execute(
        db,
      )
      // An erasure can miss a cursor that was being created at that moment.
      await sql`delete from feed_cursors where seq < head and not exists (select from sessions where uid = session)`.execute(
        db,
      )
      await applyNews(db)
    }),
  )
}
