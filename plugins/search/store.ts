import { canSee, restrictionOf } from '@drover/contracts/owners'
import { SearchSessions } from '@drover/contracts/store'
import type { Context } from '@drover/plugin'
import { keepIndexed } from './indexer.ts'
import { MIGRATIONS } from './parts.ts'
import { search } from './search.ts'

export const inject = ['rpc', 'database', 'persistence', 'journal', 'jobs']

/** Indexes the words of titles and messages, and finds sessions by them. */
export async function apply(ctx: Context): Promise<void> {
  await ctx.database.migrate('search', MIGRATIONS)
  keepIndexed(ctx)
  ctx.rpc.serve(SearchSessions, ({ tenant, caller, query }) => {
    const { owner = restrictionOf(caller) } = query
    return canSee(caller, { owner })
      ? search(ctx.database.db, tenant, { ...query, owner })
      : { items: [], next: null }
  })
}
