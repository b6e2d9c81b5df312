/** What a turn changed in its workspace, and the history that a fork inherits. */
import type { TurnTrees } from '@drover/contracts/forks'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { TreeId } from '@drover/contracts/workspaces'
import { type Moment, type PastState, sql, type Transaction } from '@drover/plugin/store'
import { workspaceKeyOf } from '@drover/session/workspace-key'

/** The uids of a session's subagents, at any depth. */
const subagentsOf = ({ uid }: SessionInfo) => sql`
  with recursive family(uid) as (
    select uid from sessions where parent_of(origin) = ${uid}
    union all
    select child.uid from family, lateral (
      select uid from sessions where parent_of(origin) = family.uid offset 0) child)
  select uid from family`

/**
 * The files before a turn's first change and after its last. Undefined if it changed none. `until`
 * is when the next turn started.
 */
export async function treesOfTurn(
  db: Transaction,
  session: SessionInfo,
  turn: { number: number; start: Moment; until: string },
): Promise<TurnTrees | undefined> {
  const key = workspaceKeyOf(session)
  const bySubagent = sql`
    cause in ('call', 'merge') and time >= ${turn.start.time} and time < ${turn.until}`
  const { rows } = await sql<TurnTrees>`
    with changes as (
      select * from workspace_history
      where session = ${session.uid} and seq >= ${turn.start.seq} and turn = ${turn.number}
        and cause in ('call', 'merge', 'job')
      union all
      select * from workspace_history
      where session = any(array(${subagentsOf(session)})) and workspace = ${key} and ${bySubagent}
      union all
      -- The subagents of a fork's source.
      select * from workspace_history
      where ${session.workspace.kind === 'own'} and workspace = ${key} and session is null
        and ${bySubagent})
    select family, before, (select after from changes order by id desc limit 1)
    from changes order by id limit 1`.execute(db)
  return rows[0]
}

/** The rows of history that a fork inherits: those of its source and of the source's subagents. */
const inherited = (source: SessionInfo, { last }: PastState) => sql`
  from workspace_history where workspace = ${workspaceKeyOf(source)} and id <= ${last}
    and (${source.workspace.kind === 'own'} or session = any(${source.uid}::uuid || array(${subagentsOf(source)})))`

/** The trees that a fork's inherited turns need. */
export async function inheritedTrees(
  db: Transaction,
  source: SessionInfo,
  state: PastState,
): Promise<string[]> {
  const { rows } = await sql<{ tree: TreeId }>`
    select distinct unnest(array[before, after]) as tree ${inherited(source, state)}`.execute(db)
  return rows.flatMap(({ tree }) => tree ?? [])
}

/** Gives a fork the diffs and fork points of the turns that it inherits. */
export async function inheritHistory(
  tx: Transaction,
  source: SessionInfo,
  fork: SessionInfo,
  state: PastState,
): Promise<void> {
  await sql`
    insert into workspace_history
      (tenant, session, seq, turn, time, workspace, family, before, after, cause, prepared)
    select tenant, case when session = ${source.uid} then ${fork.uid}::uuid end, seq, turn, time,
      ${workspaceKeyOf(fork)}, family, before, after, cause, prepared
    ${inherited(source, state)} order by id for key share`.execute(tx)
}
