import { hash } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Persistence } from '@drover/plugin/persistence'
import { requester } from '@drover/runtime/store-handler'
import { type Kysely, sql } from 'kysely'
import type { GroupCommit } from './commit.ts'
import { listing } from './list.ts'
import { owed } from './pending.ts'
import type { Queryable } from './queryable.ts'
import { reads } from './reads.ts'
import type { Tables } from './tables.ts'

export function postgresPersistence(
  db: Kysely<Tables>,
  keyed: Queryable,
  commits: GroupCommit,
): Persistence {
  const [lookups, pending] = [reads(db, keyed), owed(db)]
  return {
    commit: (write) => commits.commit(write),
    ...lookups,
    // Writes wait for it, so it must not queue behind its tenant's slow reads.
    findKey: (uid, key) => requester.exit(() => lookups.findKey(uid, key)),
    ...listing(db),
    ...pending,

    // A locked session would otherwise head these lists in every round, and keep the place of one that can be written.
    async dependingOn(lane, address) {
      const locked = commits.lockedSessions()
      return (await pending.dependingOn(lane, address)).filter((uid) => !locked.has(uid))
    },

    async nextInBacklog(lane, tenant, count) {
      const locked = commits.lockedSessions()
      return (await pending.nextInBacklog(lane, tenant, count + locked.size))
        .filter((uid) => !locked.has(uid))
        .slice(0, count)
    },

    async catalogs(lane) {
      const query = db
        .selectFrom('catalogs')
        .distinctOn('pool')
        .select('catalog')
        .where('lane', '=', lane)
      return (await query.orderBy('pool').orderBy('published_at', 'desc').execute()).map(
        ({ catalog }) => JSON.parse(catalog),
      )
    },

    async putCatalog(lane, published) {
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

    async dropCatalogs(lane) {
      await db.deleteFrom('catalogs').where('lane', '=', lane).execute()
    },
  }
}

export const inject = ['database']

export function apply(ctx: Context): void {
  ctx.provide('persistence', ctx.database.persistence)
}
