import type { Environment } from '@drover/kernel/load'
import { Connections } from './connections.ts'
import { builderOn } from './dialect.ts'
import { appliedMigrations } from './migrate.ts'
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
  isReadOnly: boolean
  isPooled: boolean
  isEncrypted: boolean
}

/** Connects as a store would, and reports whether the database is fit. It changes nothing. */
export async function inspectDatabase(url: string, env: Environment): Promise<Inspection> {
  const connections = new Connections(url, env, () => {})
  try {
    const connection = await connections.open()
    const { rows } = await connection.query({
      text: `select current_setting('server_version_num')::int / 10000 as version,
        array(select name from pg_settings
          where name in ('fsync', 'synchronous_commit') and setting = 'off') as unsafe,
        coalesce(has_schema_privilege(current_schema(), 'create'), false) as "mayCreate",
        current_setting('transaction_read_only')::boolean as "isReadOnly"`,
    })
    const applied = await appliedMigrations(builderOn(connection))
    const known = Object.keys(migrations)
    return {
      ...(rows[0] as Pick<Inspection, 'version' | 'unsafe' | 'mayCreate' | 'isReadOnly'>),
      isPooled: connection.isPooled,
      isEncrypted: connection.isEncrypted,
      pending: known.filter((name) => !applied.includes(name)),
      unknown: applied.filter((name) => !known.includes(name)),
    }
  } finally {
    connections.stop()
  }
}
