import type { Persistence, Tables } from '@drover/plugin/store'
import { type Kysely, sql } from 'kysely'
import { summaryOf } from './summary.ts'

/** Lists a tenant's sessions, newest first. */
export function listing(db: Kysely<Tables>): Pick<Persistence, 'list'> {
  return {
    async list(tenant, { after, limit, agent, owner, state, search }) {
      let query = db
        .selectFrom('sessions')
        .selectAll()
        .where('tenant', '=', tenant)
        .where('lane', '<>', sql.lit(''))
        .orderBy('uid', 'desc')
        .limit(limit + 1)
      if (after) query = query.where('uid', '<', after)
      if (agent) query = query.where('agent', '=', agent)
      if (owner) query = query.where('owner', '=', owner)
      if (state) query = query.where('state', '=', state)
      if (search)
        query = query.where(
          sql<boolean>`strpos(lower(title || ' ' || id collate "default"), lower(${search.replaceAll('\0', ' ')})) > 0`,
        )
      const rows = await query.execute()
      return {
        items: rows.slice(0, limit).map(summaryOf),
        next: rows.length > limit ? (rows[limit - 1]?.uid ?? null) : null,
      }
    },
  }
}
