import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { every } from '@drover/bus/every'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Persistence } from '@drover/plugin/persistence'
import { Kysely, PostgresDialect, sql } from 'kysely'
import { Migrator } from 'kysely/migration'
import pg from 'pg'
import { z } from 'zod'
import { isOutage } from './failures.ts'
import { migrations } from './migrations/index.ts'
import { postgresPersistence } from './persistence.ts'
import type { Tables } from './tables.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    database: Database
  }
}

export interface Database {
  db: Kysely<Tables>
  /** What the row `persistence` provides. A replacement for that row may wrap it. */
  persistence: Persistence
}

export const Config = z.strictObject({
  url: z.string().optional().describe('DROVER_DATABASE_URL by default'),
  connections: z.int().min(2).default(8).describe('For reads and housekeeping. Commits have two more'),
})

/**
 * The statements on these connections are all lookups by key. Planned while a table is still small, a prepared
 * one would be a sequential scan, and would stay one as the table grew.
 */
const BY_INDEX =
  'set enable_seqscan = off; set enable_bitmapscan = off; set enable_hashjoin = off; set enable_mergejoin = off; set jit = off; set plan_cache_mode = force_generic_plan'

function openPool(connectionString: string, max: number, setup: string): pg.Pool {
  const pool = new pg.Pool({
    connectionString,
    max,
    application_name: 'drover',
    connectionTimeoutMillis: 5000,
    idleTimeoutMillis: 0,
    keepAlive: true,
    keepAliveInitialDelayMillis: 5000,
    // A frozen replica must not keep its locks.
    idle_in_transaction_session_timeout: 5000,
    onConnect: (client) => client.query(setup),
  })
  // A lost connection fails its query, which is handled there. Without listeners it would also end the process.
  return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
}

async function migrate(db: Kysely<Tables>): Promise<void> {
  // The migrator makes its own tables before it takes its lock, so replicas that start together would collide there.
  await db.connection().execute(async (connection) => {
    await sql`select pg_advisory_lock(hashtext('drover migrations'))`.execute(connection)
    try {
      const { error } = await new Migrator({
        db: connection,
        provider: { getMigrations: async () => migrations },
      }).migrateToLatest()
      if (error) throw error
    } finally {
      await sql`select pg_advisory_unlock_all()`.execute(connection)
    }
  })
}

export async function apply(ctx: Context, config: z.infer<typeof Config>): Promise<void> {
  const { host, log } = ctx
  const url =
    config.url ?? host.requireEnv('DROVER_DATABASE_URL', 'the PostgreSQL database, such as postgres://drover@127.0.0.1/drover')
  const pool = openPool(url, config.connections, 'set enable_bitmapscan = off; set jit = off')
  const commits = openPool(url, 2, BY_INDEX)
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) })
  ctx.effect(() => () => Promise.race([Promise.all([pool.end(), commits.end()]), sleep(500)]))

  let problem: string | undefined = 'PostgreSQL has not answered yet'
  ctx.on('service/ready', () => problem)
  for (let attempt = 0; problem; attempt++) {
    try {
      await migrate(db)
      problem = undefined
    } catch (error) {
      if (!isOutage(error)) throw new DroverError('INVALID_CONFIG', `PostgreSQL: ${messageOf(error)}`, { cause: error })
      if (attempt % 50 === 0) log.warn(`waiting for PostgreSQL: ${messageOf(error)}`)
      await sleep(200, undefined, { signal: host.stopping })
    }
  }

  const health = every(500, 'PostgreSQL', log, async () => {
    const slow = setTimeout(() => (problem = 'PostgreSQL does not answer'), 3000)
    try {
      await pool.query('select 1')
      problem = undefined
    } catch (error) {
      problem = 'PostgreSQL is unreachable'
      throw error
    } finally {
      clearTimeout(slow)
    }
  })
  ctx.effect(() => () => void health.stop())
  ctx.provide('database', { db, persistence: postgresPersistence(db, commits, () => problem) })
}
