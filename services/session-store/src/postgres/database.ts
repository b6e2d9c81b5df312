import type { Context } from '@deepseek-ai/cordis'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'
import type { Migration } from '@drover/plugin/store'
import type { Kysely } from 'kysely'
import { z } from 'zod'
import { ALONE_CONNECTIONS, GroupCommit } from './commit.ts'
import { Connections } from './connections.ts'
import { Health } from './health.ts'
import { migrate, migratePlugin } from './migrate.ts'
import { postgresPersistence } from './persistence.ts'
import { Pool } from './pool.ts'
import type { Queryable } from './queryable.ts'
import { sharedPool } from './shared-pool.ts'
import { awaitMigrated } from './startup.ts'
import { throttledWarnings } from './warnings.ts'

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** This store has become unable to commit, or able again. */
    'database/health'(isWell: boolean): void
    /**
     * A connection was lost. The next one may reach another server, which may lack the latest
     * commits.
     */
    'database/interrupted'(): void
  }
}

export const Config = z.strictObject({
  url: z.string().optional().describe('DROVER_DATABASE_URL by default'),
  connections: z
    .int()
    .min(2)
    .default(10)
    .describe(
      'Connections for reads and housekeeping. Commits and lookups use five more, and the health check uses one',
    ),
  statementTimeoutMs: z
    .int()
    .min(1000)
    .default(30_000)
    .describe(
      'A statement is cancelled after this long, or ten times as long in bulk work such as an import',
    ),
})

/**
 * The statements on these connections are all lookups by key, so index scans are forced. A
 * statement that is prepared while its table is small would otherwise get a sequential scan, and
 * keep it as the table grows.
 */
const BY_INDEX = {
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
  jit: 'off',
  plan_cache_mode: 'force_generic_plan',
}

export async function apply(ctx: Context, config: z.infer<typeof Config>): Promise<void> {
  const { host, log } = ctx
  const { statementTimeoutMs: timeoutMs } = config
  const url =
    config.url ??
    host.requireEnv(
      'DROVER_DATABASE_URL',
      'the PostgreSQL database, such as postgres://drover@127.0.0.1/drover',
    )
  const warn = throttledWarnings(log)
  const connections = new Connections(url, host.env, (cause) => {
    if (!health.problem) warn(`lost a connection: ${cause.message}`)
    host.hooks.notify('database/interrupted', undefined)
  })
  const health: Health = new Health(connections, log, () =>
    host.hooks.notify('database/health', undefined, !health.problem),
  )
  ctx.effect(() => () => {
    health.stop()
    // A background statement may still be running. With a problem set, its failure is not logged.
    health.problem ??= 'the store has stopped'
    connections.stop()
  })
  ctx.on('service/ready', () => health.problem)
  const startup = { connections, log, signal: host.stopping }
  const isMigrated = await awaitMigrated(startup, 'PostgreSQL', migrate)
  health.migrated()

  const pool = new Pool({
    size: 2 + ALONE_CONNECTIONS,
    open: () => connections.open(BY_INDEX),
    admit: () => health.assertWell(),
  })
  const lookups: Queryable = {
    query: (statement) => health.retryTimeouts(() => pool.query('lookups', statement, timeoutMs)),
  }
  const db = sharedPool({ connections, health, warn, size: config.connections, timeoutMs })
  const commits = new GroupCommit({ pool, health, warn, timeoutMs })
  // Migrations take turns anyway. Each one that waited in PostgreSQL would hold a connection.
  const migrating = new FairSemaphore(1)
  ctx.provide('database', {
    db,
    persistence: postgresPersistence(db, lookups, commits, host.lane),
    async migrate<Own>(plugin: string, migrations: readonly Migration[]) {
      if (!isMigrated(plugin, migrations))
        await migrating.run('', () =>
          awaitMigrated(startup, `cannot migrate the tables of "${plugin}"`, (connection) =>
            migratePlugin(connection, plugin, migrations),
          ),
        )
      return db as unknown as Kysely<Own>
    },
  })
}
