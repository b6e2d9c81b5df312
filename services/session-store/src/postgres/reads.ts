import { LIMITS } from '@drover/contracts/limits'
import type { SessionName } from '@drover/contracts/sessions'
import { batched } from '@drover/kernel/batch'
import {
  infoOf,
  type Persistence,
  recordOf,
  type SessionRow,
  summaryOf,
  type Tables,
} from '@drover/plugin/store'
import { type Kysely, sql } from 'kysely'
import { blobs } from './blobs.ts'
import { eventsOf } from './log.ts'
import type { Queryable } from './queryable.ts'

type Reads = Pick<
  Persistence,
  | 'load'
  | 'find'
  | 'findReceipt'
  | 'findKey'
  | 'read'
  | 'heads'
  | 'putBlob'
  | 'getBlob'
  | 'listBlobs'
>

/**
 * The reads of sessions and logs. On `keyed`, statements are prepared and planned as index lookups.
 */
export function reads(db: Kysely<Tables>, keyed: Queryable): Reads {
  /**
   * Every request to a named session starts with a lookup by tenant and one more column, so these
   * are batched.
   */
  function lookup<Row extends { tenant: string }>(
    table: string,
    column: keyof Row & string,
    selected = 't.*',
  ): (key: [tenant: string, value: string]) => Promise<Row | undefined> {
    const text = `select ${selected} from unnest($1::text[], $2::text[]) as k(tenant, value) join ${table} t on t.tenant = k.tenant and t.${column} = k.value`
    return batched(async (keys) => {
      const { rows } = await keyed.query<Row>({
        name: `find-${table}`,
        text,
        values: [keys.map(([tenant]) => tenant), keys.map(([, value]) => value)],
      })
      const found = new Map(rows.map((row) => [`${row.tenant} ${row[column]}`, row]))
      return keys.map((key) => found.get(key.join(' ')))
    })
  }
  const findSession = lookup<SessionRow>('sessions', 'id')
  const findReceipt = lookup<Tables['receipts'] & { live: boolean | null }>(
    'receipts',
    'key',
    't.*, (select true from sessions where uid = t.session) as live',
  )

  return {
    ...blobs(db),

    load: batched(async (uids: string[]) => {
      const { rows } = await keyed.query<SessionRow>({
        name: 'load',
        text: 'select * from sessions where uid = any($1)',
        values: [uids],
      })
      const found = new Map(rows.map((row) => [row.uid, recordOf(row)]))
      return uids.map((uid) => found.get(uid))
    }),

    async find({ tenant, id }: SessionName) {
      const row = await findSession([tenant, id])
      return row && { info: infoOf(row), summary: summaryOf(row) }
    },

    async findReceipt(tenant, key) {
      const row = await findReceipt([tenant, key])
      if (!row || row.live) return row && { fingerprint: row.fingerprint, uid: row.session }
      // The receipt's session was erased. Its key is free from that moment, so the row is deleted
      // here and not left for the clean-up.
      await db
        .deleteFrom('receipts')
        .where('tenant', '=', tenant)
        .where('key', '=', key)
        .where('session', '=', row.session)
        .execute()
      return undefined
    },

    async findKey(uid, key) {
      return (
        await db
          .selectFrom('events')
          .select('seq')
          .where('session', '=', uid)
          .where('key', '=', key)
          .executeTakeFirst()
      )?.seq
    },

    // PostgreSQL builds the page's JSON, so that no process between it and the reader parses the
    // events.
    async read(
      { uid, id },
      { limit = LIMITS.pageEvents, maxBytes = Number.MAX_SAFE_INTEGER, ...selection },
    ) {
      const { after = 0, newestFirst } = selection
      const { rows } = await sql<{
        json: string | null
        last: number
        more: boolean
        bytes: number
        rangeBytes: number
      }>`
        select
          '[' || string_agg(${`{"session":"${id}","seq":`} || seq || ',"type":"' || type || '","time":"' ||
            to_char(time at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') || '","data":' || data || '}',
            ',' ${newestFirst ? sql`order by seq` : sql``}) filter (where fits and total <= ${maxBytes}::bigint) || ']' as json,
          max(seq) filter (where fits) as last,
          bool_or(not fits) as more,
          (max(total) filter (where fits))::float8 as bytes,
          max(total)::float8 as "rangeBytes"
        from (
          select *, sum(octet_length(data)) over w as total,
            row_number() over w <= ${limit} and sum(octet_length(data)) over w - octet_length(data) < ${LIMITS.pageBytes} as fits
          from (${eventsOf(uid, selection, limit + 1)}) page
          window w as (rows unbounded preceding)
        ) sized`.execute(db)
      const page = rows[0]
      if (page && page.bytes > maxBytes)
        return {
          json: '[]',
          next: after,
          withheld: { bytes: page.bytes, rangeBytes: page.rangeBytes },
        }
      return { json: page?.json ?? '[]', next: page?.more ? page.last : null }
    },

    async heads(uids) {
      const rows = await db
        .selectFrom('sessions')
        .select(['uid', 'head'])
        .where(sql<boolean>`uid = any(${uids})`)
        .execute()
      return Object.fromEntries(rows.map(({ uid, head }) => [uid, head]))
    },
  }
}
