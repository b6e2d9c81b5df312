import { hash } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { parseJson } from '@drover/contracts/json'
import type { Catalog } from '@drover/contracts/tools'
import { type Persistence, pageOf, selectSessions, type Tables } from '@drover/plugin/store'
import { requester } from '@drover/runtime/store-handler'
import { type Kysely, sql } from 'kysely'
import type { GroupCommit } from './commit.ts'
import { checkFiles } from './commit-files.ts'
import { pendingWork } from './pending.ts'
import type { Queryable } from './queryable.ts'
import { reads } from './reads.ts'

/**
 * Sessions of every lane can be read and written. Pending work and catalogs are those of `lane`.
 */
export function postgresPersistence(
  db: Kysely<Tables>,
  keyed: Queryable,
  commits: GroupCommit,
  lane: string,
): Persistence {
  const [lookups, pending] = [reads(db, keyed), pendingWork(db, lane)]
  return {
    commit: (write) => commits.commit(write),
    checkFiles: (tenant, files) => checkFiles(db, tenant, files),
    ...lookups,
    // Writes wait for it, so it must not queue behind its tenant's slow reads.
    findKey: (uid, key) => requester.exit(() => lookups.findKey(uid, key)),
    ...pending,

    async list(tenant, query) {
      const selected = selectSessions(db, tenant, query).selectAll()
      return pageOf(await selected.limit(query.limit + 1).execute(), query.limit, query.order)
    },

    // Locked sessions are left out. They would come first in every round, and take the place of
    // sessions that can be written.
    async dependingOn(address) {
      const locked = commits.lockedSessions()
      return (await pending.dependingOn(address)).filter((uid) => !locked.has(uid))
    },

    async nextInBacklog(tenant, count) {
      const locked = commits.lockedSessions()
      return (await pending.nextInBacklog(tenant, count + locked.size))
        .filter((uid) => !locked.has(uid))
        .slice(0, count)
    },

    async catalogs() {
      const query = db
        .selectFrom('catalogs')
        .distinctOn('pool')
        .select('catalog')
        .where('lane', '=', lane)
      return (await query.orderBy('pool').orderBy('published_at', 'desc').execute()).map(
        ({ catalog }) => parseJson<Catalog>(catalog),
      )
    },

    async putCatalog(published) {
      const catalog = JSON.stringify(published)
      const published_at = sql<Date>`clock_timestamp()`
      await db
        .insertInto('catalogs')
        .values({
          lane,
          pool: published.pool,
          version: hash('sha256', catalog),
          catalog,
          published_at,
        })
        .onConflict((conflict) =>
          conflict.columns(['lane', 'pool', 'version']).doUpdateSet({ published_at }),
        )
        .execute()
    },

    async dropCatalogs() {
      await db.deleteFrom('catalogs').where('lane', '=', lane).execute()
    },
  }
}

export const inject = ['database']

export function apply(ctx: Context): void {
  ctx.provide('persistence', ctx.database.persistence)
}
