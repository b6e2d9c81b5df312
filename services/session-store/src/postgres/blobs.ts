import type { SessionRef } from '@drover/contracts/sessions'
import type { Persistence } from '@drover/plugin/persistence'
import { type Kysely, type RawBuilder, sql } from 'kysely'
import { rangesOf } from './log.ts'
import type { Tables } from './tables.ts'

type Db = Kysely<Tables>

/** Whether an event of the same session, up to the seq `until`, names the row `blob`. A fork inherits only such blobs. */
export function isNamedBy(until: RawBuilder<unknown>): RawBuilder<boolean> {
  return sql`(
    select seq from events
    where session = blob.session and seq > blob.after and seq <= ${until} and strpos(data, blob.name) > 0
    order by seq limit 1) is not null`
}

/** The names of a session's blobs. For a fork, the list may also hold some that `getBlob` does not give it. */
export async function blobNames(db: Db, { tenant, uid }: SessionRef): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select distinct name from (${rangesOf(uid)}) part
    join blobs blob on blob.session = part.source and blob.after < part.until and blob.tenant = ${tenant}
    order by name`.execute(db)
  return rows.map(({ name }) => name)
}

export function blobs(db: Db): Pick<Persistence, 'putBlob' | 'getBlob'> {
  return {
    async putBlob({ tenant, uid }, name, bytes) {
      await sql`
        insert into blobs (tenant, session, name, bytes, after)
        values (${tenant}, ${uid}, ${name}, ${bytes}, coalesce((select head from sessions where uid = ${uid}), 0))
        on conflict do nothing`.execute(db)
    },

    async getBlob({ tenant, uid }, name) {
      const { rows } = await sql<{ bytes: Uint8Array }>`
        select bytes from (${rangesOf(uid)}) part
        join blobs blob on blob.session = part.source and blob.name = ${name} and blob.tenant = ${tenant}
        where part.source = ${uid} or ${isNamedBy(sql`part.until`)} limit 1`.execute(db)
      return rows[0]?.bytes
    },
  }
}
