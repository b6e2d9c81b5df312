/**
 * Finds a workspace's files at a point in a session's log. A session's own changes are placed by
 * seq. Those of its subagents, and of other sessions that share its workspace, are placed by time.
 */
import type { SessionInfo } from '@drover/contracts/sessions'
import type { TreeId, WorkspaceState } from '@drover/contracts/workspaces'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import { sql } from 'kysely'
import type { Transaction } from './database.ts'

/** The moment just before the event `seq`, which has this `time`. */
export interface Moment {
  seq: number
  time: string
}

/** A workspace at one moment. `last` is the id of the last row of its history before that. */
export interface PastState extends WorkspaceState {
  last: string
}

/**
 * A session's workspace at a moment after the start of `turn`. Undefined if it has never held
 * anything. The row that names the tree stays locked for the rest of the transaction, so the tree
 * is not collected.
 */
export async function workspaceAt(
  db: Transaction,
  session: SessionInfo,
  { seq, time }: Moment,
  turn?: number,
): Promise<PastState | undefined> {
  const key = workspaceKeyOf(session)
  const first = async <Row>(query: ReturnType<typeof sql<Row>>) => (await query.execute(db)).rows[0]

  const now = await first(sql<WorkspaceState>`
    select family, tree, prepared from workspaces where key = ${key} for share`)
  if (!now) return undefined
  const last = await first(sql<{ id: string; after: TreeId; endsTurn: boolean }>`
    select id, after, session = ${session.uid} and turn = ${turn ?? null} as "endsTurn"
    from workspace_history
    where workspace = ${key}
      and case when session = ${session.uid} then seq < ${seq} else time <= ${time} end
    order by id desc limit 1 for key share`)
  const next = await first(sql<Omit<WorkspaceState, 'family'>>`
    select before as tree, prepared from workspace_history
    where workspace = ${key} and id > ${last?.id ?? 0} order by id limit 1 for key share`)
  const state = { ...now, ...next, last: last?.id ?? '0' }
  // A shared workspace's history has gaps: a user edits their directory, or a session is erased.
  return last?.endsTurn && session.workspace.kind !== 'own' ? { ...state, tree: last.after } : state
}
