/** Lists parked calls from the ledgers, so a call is listed for exactly as long as it waits. */
import { type ParkedCall, type ParkedQuery, parseCallKey } from '@drover/contracts/approvals'
import type { SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import { LIMITS } from '@drover/contracts/limits'
import { canSee, restrictionOf } from '@drover/contracts/owners'
import type { Page } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import type { Context } from '@drover/plugin'
import type { Database, Ledger } from '@drover/plugin/store'
import { noSuchSession, sql } from '@drover/plugin/store'
import { parkedCallOf } from './parked-call.ts'

/** The position of the event that parked a call: its session, and its seq. */
interface Position {
  uid: string
  id: string
  title: string
  agent: string
  seq: number
}

/** Whose sessions to read. */
export interface Readable {
  tenant: string
  caller?: Caller
}

type Query = ParkedQuery & { kinds: readonly string[] }

/** A condition on `sessions` that holds for those that the caller may see. */
export function readableBy({ tenant, caller }: Readable) {
  const owner = restrictionOf(caller)
  return sql`tenant = ${tenant} ${owner ? sql`and owner = ${owner}` : sql``}`
}

/**
 * Selects a session and its waiting descendants. It can skip sessions that are not waiting, because
 * every ancestor of a waiting subagent is itself waiting for its child.
 */
const family = (root: string) => sql`
  with recursive family(uid) as (
    select ${root}::uuid
    union all
    select child.uid from family, lateral (
      select uid from sessions
      where parent_of(origin) = family.uid and awaits is not null offset 0) child)
  select uid from family`

/** Finds more than `limit` calls if there are more, so that the page knows that it has a next. */
async function findPositions(
  { db }: Database,
  readable: Readable,
  { kinds, after, limit }: Query,
  root?: string,
): Promise<Position[]> {
  // A cursor has the form of a call key, with a seq in place of the call's id.
  const cursor = after ? parseCallKey(after) : undefined
  const awaited = kinds.map((kind) => sql`awaits ? ${kind}::text`)
  const { rows } = await sql<Omit<Position, 'seq'> & { ledger: string }>`
    select uid, id, title, agent, ledger from sessions
    where (${sql.join(awaited, sql` or `)})
      and ${root ? sql`uid = any(array(${family(root)}))` : readableBy(readable)}
      ${cursor ? sql`and uid >= ${cursor.uid}` : sql``}
    order by uid limit ${limit + 2}`.execute(db)
  return rows.flatMap(({ ledger, ...session }) =>
    (JSON.parse(ledger) as Ledger).calls
      .flatMap(({ awaits, cancelled, resume }) =>
        awaits && kinds.includes(awaits) && !cancelled ? resume.slice(-1) : [],
      )
      .filter((seq) => session.uid !== cursor?.uid || seq > Number(cursor.callId))
      .sort((a, b) => a - b)
      .map((seq) => ({ ...session, seq })),
  )
}

/** Reads the calls' events, up to `limit` of them and about `LIMITS.pageBytes`. */
async function readPage<Item>(
  { db }: Database,
  found: Position[],
  limit: number,
  itemOf: (call: ParkedCall, session: Position) => Item,
): Promise<Page<Item, string>> {
  const wanted = found.slice(0, limit)
  if (wanted.length === 0) return { items: [], next: null }
  const uids = wanted.map(({ uid }) => uid)
  const seqs = wanted.map(({ seq }) => seq)
  const { rows } = await sql<{ n: number; type: 'tool/parked'; time: Date; data: string }>`
    select n::int, type, time, data from (
      select n, type, time, data,
        sum(octet_length(data)) over (order by n) - octet_length(data) as before
      from unnest(${uids}::uuid[], ${seqs}::int[]) with ordinality as k(session, seq, n)
      join events using (session, seq)
    ) sized where before < ${LIMITS.pageBytes} order by n`.execute(db)
  const items = rows.map(({ n, type, time, data }) => {
    const position = wanted[n - 1] as Position
    const parsed = parseJson<SessionEvent<'tool/parked'>['data']>(data)
    const call = parkedCallOf(position, { type, time: time.toISOString(), data: parsed })
    return itemOf(call, position)
  })
  const covered = rows.at(-1)?.n ?? wanted.length
  const last = found[covered - 1]
  return { items, next: last && covered < found.length ? `${last.uid}-${last.seq}` : null }
}

/** Reads one page of the calls that wait under any of `query.kinds`. */
export async function listParked<Item>(
  { database, persistence }: Context,
  { tenant, caller }: Readable,
  query: Query,
  itemOf: (call: ParkedCall, session: Position) => Item,
): Promise<Page<Item, string>> {
  const root = query.session ? await persistence.find({ tenant, id: query.session }) : undefined
  if (query.session && !(root && canSee(caller, root.info)))
    throw noSuchSession({ id: query.session })
  const found = await findPositions(database, { tenant, caller }, query, root?.info.uid)
  return readPage(database, found, query.limit, itemOf)
}
