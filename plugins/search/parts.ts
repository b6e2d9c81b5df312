/**
 * The index. A session's terms are kept in parts of limited size, so a new message rewrites one
 * small row however long the session is. Besides terms, each part has labels, which no text can
 * produce: its tenant, its owner, and the first digits of its session's uid, which are a time.
 */
import { hash } from 'node:crypto'
import { sql, type Transaction } from '@drover/plugin/store'

/** A part takes no more terms once it has this many. */
export const PART_TERMS = 1000
/** The part that holds a title that a caller chose. It is replaced, never added to. */
const TITLE_PART = -1
/** The lengths of the uid prefixes that are labels. They stand for 50 days, down to 65 seconds. */
export const PREFIX_LENGTHS = [4, 5, 6, 7, 8]

export const LABELS = {
  tenant: (tenant: string) => `@t${tenant}`,
  owner: (owner: string) => `@o${hash('sha256', owner).slice(0, 16)}`,
  prefix: (prefix: string) => `@u${prefix}`,
  /** On every part of a session that has, or is about to have, more than one. */
  split: '@split',
}

export const MIGRATIONS = [
  `
  create table search_parts (
    session uuid not null,
    part integer not null,
    tenant text not null,
    terms tsvector not null,
    primary key (session, part)
  );
  -- Every search reads the whole list of pending entries, so it is kept short.
  create index search_parts_by_term on search_parts using gin (terms) with (gin_pending_list_limit = 512);
  create index jobs_search on jobs (id) where kind = 'search/text';

  insert into jobs (tenant, lane, kind, payload, due)
  select 'default', 'main', 'search/backfill', '"ffffffff-ffff-ffff-ffff-ffffffffffff"', now()
  where exists (select from sessions);
  `,
]

export interface Indexed {
  uid: string
  tenant: string
  owner?: string
}

/** Terms to index for one session. */
export interface Entry extends Indexed {
  terms: Iterable<string>
}

function rowsOf(entries: readonly Entry[]) {
  const rows = entries.map(({ uid, tenant, owner, terms }) => {
    const prefixes = PREFIX_LENGTHS.map((length) => LABELS.prefix(uid.slice(0, length)))
    const labels = [LABELS.tenant(tenant), ...(owner ? [LABELS.owner(owner)] : []), ...prefixes]
    return { uid, tenant, words: [...labels, ...terms].join(' ') }
  })
  return sql`(
    select uid, tenant, array_to_tsvector(string_to_array(words, ' ')) as terms
    from json_to_recordset(${JSON.stringify(rows)}) as entry(uid uuid, tenant text, words text)
    where (select true from sessions s where s.uid = entry.uid) order by uid offset 0)`
}

const SPLIT = sql`${sql.lit(LABELS.split)}::tsvector`

/**
 * Adds each entry to its session's last part, or starts a part if that one is full. There must be
 * one entry for each session. It is safe to repeat, and to run on several replicas at once.
 */
export async function addTerms(db: Transaction, entries: readonly Entry[]): Promise<void> {
  if (entries.length === 0) return
  const labelIfFull = (terms: unknown) =>
    sql`case when length(${terms}) >= ${sql.lit(PART_TERMS)} then ${terms} || ${SPLIT} else ${terms} end`
  await sql`
    insert into search_parts as p
    select uid, coalesce(next, 0), tenant,
      case when next > 0 then terms || ${SPLIT} else ${labelIfFull(sql`terms`)} end
    from ${rowsOf(entries)} entry left join lateral (
      select part + (length(terms) >= ${sql.lit(PART_TERMS)})::int as next from search_parts
      where session = entry.uid and part >= 0 order by part desc limit 1) last on true
    on conflict (session, part) do update set terms = ${labelIfFull(sql`(p.terms || excluded.terms)`)}
      where length(p.terms || excluded.terms) > length(p.terms)`.execute(db)
}

/** Replaces the terms of a session's title. */
export async function setTitle(db: Transaction, entry: Entry): Promise<void> {
  await addTerms(db, [{ ...entry, terms: [LABELS.split] }])
  await sql`
    insert into search_parts
    select uid, ${TITLE_PART}, tenant, terms || ${SPLIT} from ${rowsOf([entry])} entry
    on conflict (session, part) do update set terms = excluded.terms`.execute(db)
}

/** An erasure cannot see parts that have not committed. Call this once they have. */
export async function dropErased(db: Transaction, uids: readonly string[]): Promise<void> {
  await sql`
    delete from search_parts where session = any(array(
      select uid from unnest(${uids}::uuid[]) as written(uid)
      where (select true from sessions s where s.uid = written.uid) is null))`.execute(db)
}
