import { hash } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import type { Persistence } from '@drover/plugin/persistence'
import { type Kysely, sql } from 'kysely'
import type pg from 'pg'
import { groupCommit } from './commit.ts'
import { rethrow } from './failures.ts'
import { listing } from './list.ts'
import { owed } from './owed.ts'
import { reads } from './reads.ts'
import type { Tables } from './tables.ts'

export function postgresPersistence(db: Kysely<Tables>, keyed: pg.Pool, problem: () => string | undefined): Persistence {
  const methods: Persistence = {
    commit: groupCommit(keyed),
    ...reads(db, keyed),
    ...listing(db),
    ...owed(db),

    async catalogs(lane) {
      const query = db.selectFrom('catalogs').distinctOn('pool').select('catalog').where('lane', '=', lane)
      return (await query.orderBy('pool').orderBy('published_at', 'desc').execute()).map(({ catalog }) => JSON.parse(catalog))
    },

    async putCatalog(lane, published) {
      const catalog = JSON.stringify(published)
      const published_at = sql<Date>`clock_timestamp()`
      await db
        .insertInto('catalogs')
        .values({ lane, pool: published.pool, version: hash('sha256', catalog), catalog, published_at })
        .onConflict((conflict) => conflict.columns(['lane', 'pool', 'version']).doUpdateSet({ published_at }))
        .execute()
    },

    async dropCatalogs(lane) {
      await db.deleteFrom('catalogs').where('lane', '=', lane).execute()
    },

    async putBlob({ tenant, uid }, name, bytes) {
      await db
        .insertInto('blobs')
        .values({ tenant, session: uid, name, bytes })
        .onConflict((conflict) => conflict.doNothing())
        .execute()
    },

    async getBlob({ tenant, uid }, name) {
      const query = db
        .selectFrom('blobs')
        .select('bytes')
        .where('tenant', '=', tenant)
        .where('session', '=', uid)
        .where('name', '=', name)
      return (await query.executeTakeFirst())?.bytes
    },
  }

  // During an outage calls fail at once, so that they do not pile up behind a server that has hung.
  const guard =
    (method: (...args: unknown[]) => Promise<unknown>) =>
    (...args: unknown[]): Promise<unknown> => {
      const why = problem()
      return why ? Promise.reject(new DroverError('UNAVAILABLE', why)) : method(...args).catch(rethrow)
    }
  return Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, guard(method)])) as unknown as Persistence
}

export const inject = ['database']

export function apply(ctx: Context): void {
  ctx.provide('persistence', ctx.database.persistence)
}
