/**
 * Finds the newest sessions that have some words, without reading all that have them.
 *
 * It first tests the newest sessions one by one. That is enough for common words and for narrow
 * filters. Otherwise it asks the inverted index, which returns matches in no order. So it asks about
 * one span of time after another, newest first, and splits a span that has too many matches.
 */
import type { Page, SessionQuery, SessionSummary } from '@drover/contracts/sessions'
import { type Database, pageOf, selectSessions, sql } from '@drover/plugin/store'
import { termsWanted } from '@drover/session/terms'
import { LABELS, PREFIX_LENGTHS } from './parts.ts'

/** How many of the newest sessions are tested one by one. */
const SAMPLE = 500
/** The most matches that are taken from the index at once. */
const CANDIDATES = 1000

const quoted = (term: string): string => `'${term}'`
const allOf = (terms: readonly string[]): string => terms.map(quoted).join(' & ')

const firstUidWith = (prefix: string): string =>
  `${prefix.padEnd(8, '0')}-0000-0000-0000-000000000000`

export async function search(
  db: Database['db'],
  tenant: string,
  query: SessionQuery,
): Promise<Page<SessionSummary, string>> {
  const terms = termsWanted(query.q ?? '')
  if (terms.length === 0) return { items: [], next: null }
  const wanted = query.limit + 1
  const sessionsBefore = (after = query.after) => selectSessions(db, tenant, { ...query, after })
  /** For each term, whether some part of the session has it. */
  const hits = sql<(boolean | null)[]>`(
    select array[${sql.join(terms.map((term) => sql`bool_or(terms @@ ${quoted(term)}::tsquery)`))}]
    from search_parts where session = uid)`

  const newest = sessionsBefore().select('uid').limit(SAMPLE).as('newest')
  const sample = await db
    .selectFrom(newest)
    .select(['uid', hits.as('hits')])
    .execute()
  const found = sample.filter(({ hits }) => hits.every(Boolean)).map(({ uid }) => uid)
  const oldest = sample[SAMPLE - 1]?.uid

  if (oldest && found.length < wanted) {
    const counts = terms.map((_, index) => sample.filter(({ hits }) => hits[index]).length)
    const rarest = terms[counts.indexOf(Math.min(...counts))] ?? ''
    // The terms of a long session may be in different parts, so it is a candidate if it has one.
    const labels = [LABELS.tenant(tenant), ...(query.owner ? [LABELS.owner(query.owner)] : [])]
    const condition = `${allOf([...labels, rarest])} & (${allOf(terms)} | ${quoted(LABELS.split)})`

    /** Yields the candidates older than `before` whose uids have a prefix, newest groups first. */
    async function* candidates(prefix: string, before: string): AsyncGenerator<string[]> {
      const length = PREFIX_LENGTHS.find((length) => length > prefix.length)
      if (prefix) {
        const inSpan = `${condition} & ${quoted(LABELS.prefix(prefix))}`
        const uids = await lookUp(db, inSpan, length ? CANDIDATES + 1 : null)
        if (!length || uids.length <= CANDIDATES) return yield uids.filter((uid) => uid < before)
      }
      for (;;) {
        const next = await sessionsBefore(before).select('uid').limit(1).executeTakeFirst()
        if (!next?.uid.startsWith(prefix)) return
        const shorter = next.uid.slice(0, length)
        yield* candidates(shorter, before)
        before = firstUidWith(shorter)
      }
    }

    for await (const uids of candidates('', oldest)) {
      if (uids.length === 0) continue
      const rows = await sessionsBefore(oldest)
        .select('uid')
        .where(sql<boolean>`uid = any(${uids}::uuid[]) and (true = all(${hits}::boolean[]))`)
        .limit(wanted - found.length)
        .execute()
      if (found.push(...rows.map(({ uid }) => uid)) >= wanted) break
    }
  }

  const isFound = sql<boolean>`uid = any(${found.slice(0, wanted)}::uuid[])`
  const rows = db.selectFrom('sessions').selectAll().where(isFound).orderBy('uid', 'desc')
  return pageOf(await rows.execute(), query.limit)
}

/** The sessions of the parts that match a `tsquery`, in no order. */
function lookUp(db: Database['db'], condition: string, limit: number | null): Promise<string[]> {
  return db.transaction().execute(async (tx) => {
    // The store turns bitmap scans off, and this kind of index has no other.
    await sql`
      set local enable_bitmapscan = on; set local enable_seqscan = off;
      set local max_parallel_workers_per_gather = 0`.execute(tx)
    const { rows } = await sql<{ session: string }>`
      select session from search_parts where terms @@ ${condition}::tsquery limit ${limit}
    `.execute(tx)
    return rows.map(({ session }) => session)
  })
}
