import pg from 'pg'
import { migrations } from './migrations/index.ts'

export interface Inspection {
  /** PostgreSQL's major version. */
  version: number
  /** Settings that are off, so that a commit may be lost. */
  unsafe: string[]
  /** Migrations that this version has and the database lacks. */
  pending: string[]
  /** Migrations that the database has and this version lacks. */
  unknown: string[]
  /** Whether the user may create tables. */
  mayCreate: boolean
}

/** Reports whether a database is fit for Drover. It changes nothing. */
export async function inspectDatabase(connectionString: string): Promise<Inspection> {
  const client = new pg.Client({
    connectionString,
    connectionTimeoutMillis: 5000,
    query_timeout: 5000,
  }).on('error', () => {})
  await client.connect()
  try {
    const { rows } = await client.query(`select
      current_setting('server_version_num')::int / 10000 as version,
      array(select name from pg_settings
        where name in ('fsync', 'synchronous_commit') and setting = 'off') as unsafe,
      coalesce(has_schema_privilege(current_schema(), 'create'), false) as "mayCreate",
      to_regclass('kysely_migration') is not null as migrated`)
    const { migrated, ...facts } = rows[0]
    const applied: string[] = migrated
      ? (await client.query('select name from kysely_migration')).rows.map(({ name }) => name)
      : []
    const known = Object.keys(migrations)
    return {
      ...facts,
      pending: known.filter((name) => !applied.includes(name)),
      unknown: applied.filter((name) => !known.includes(name)),
    }
  } finally {
    await client.end()
  }
}
