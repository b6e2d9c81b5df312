import { parseJson } from '@drover/contracts/json'
import { restrictionOf } from '@drover/contracts/owners'
import type { ListReruns, RerunSummary, Verdict } from '@drover/contracts/reruns'
import { agentRefOf, type Page } from '@drover/contracts/sessions'
import type { z } from '@drover/plugin'
import { paginate, sql } from '@drover/plugin/store'
import type { Db, Settings } from './tables.ts'

const countOf = (verdict: Verdict) =>
  sql<number>`count(*) filter (where verdict = ${verdict})::int`.as(verdict)

/** The cost of the turns that have a verdict. Null if any of them has no price. */
const costOf = <Column extends 'old_cost' | 'new_cost'>(column: Column) =>
  sql<number | null>`
    case when count(${sql.ref(column)}) = count(verdict) then coalesce(sum(${sql.ref(column)}), 0) end`.as(
    column,
  )

/** Reads one page of reruns, newest first. It reads none of their reports, which may be large. */
export async function listReruns(
  db: Db,
  { caller, query: { session, label, after, limit } }: z.infer<typeof ListReruns.params>,
): Promise<Page<RerunSummary, string>> {
  const only = { 'r.label': label, 's.id': session, 's.owner': restrictionOf(caller) }
  const visible = db
    .selectFrom('reruns as r')
    .innerJoin('sessions as s', 's.uid', 'r.session')
    .where((where) => where.and({ 'r.tenant': caller.tenant, 's.tenant': caller.tenant, ...only }))
  const rows = await (after ? visible.where('r.position', '<', after) : visible)
    .crossJoinLateral((from) =>
      from
        .selectFrom('rerun_turns as t')
        .whereRef('t.tenant', '=', 'r.tenant')
        .whereRef('t.rerun', '=', 'r.id')
        .select([
          sql<number>`count(*)::int`.as('total'),
          sql<number>`count(report)::int`.as('ended'),
          countOf('same'),
          countOf('changed'),
          countOf('diverged'),
          costOf('old_cost'),
          costOf('new_cost'),
        ])
        .as('turns'),
    )
    .select(['r.id', 'r.position', 'r.label', 'r.settings', 'r.cancelled', 'r.created_at'])
    .select(['s.id as session', 's.title'])
    .selectAll('turns')
    .orderBy('r.position', 'desc')
    .limit(limit + 1)
    .execute()
  return paginate(rows, limit, {
    itemOf: ({ id, session, title, total, ...row }): RerunSummary => ({
      id,
      session,
      title,
      agent: agentRefOf(parseJson<Settings>(row.settings).choice),
      label: row.label ?? undefined,
      status: row.ended === total ? 'finished' : 'running',
      cancelled: row.cancelled || undefined,
      createdAt: row.created_at.toISOString(),
      turns: { total, same: row.same, changed: row.changed, diverged: row.diverged },
      cost: { old: row.old_cost ?? undefined, new: row.new_cost ?? undefined },
    }),
    cursorOf: ({ position }) => position,
  })
}
