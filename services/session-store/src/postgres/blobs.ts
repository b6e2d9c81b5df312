import { isNamedBy, type Persistence, type Tables } from '@drover/plugin/store'
import { type Kysely, sql } from 'kysely'
import { rangesOf } from './log.ts'

type Db = Kysely<Tables>

export function blobs(db: Db): Pick<Persistence, 'putBlob' | 'getBlob' | 'listBlobs'> {
  return {
    async listBlobs({ tenant, uid }) {
      const { rows } = await sql<{ name: string }>`
        select distinct name from (${rangesOf(uid)}) part
        join blobs blob on blob.session = part.source and blob.after < part.until and blob.tenant = ${tenant}
        order by name`.execute(db)
      return rows.map(({ name }) => name)
    },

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
