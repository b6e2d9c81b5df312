import type { SessionInfo } from '@drover/contracts/sessions'
import type { WorkspaceState } from '@drover/contracts/workspaces'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import { sql } from 'kysely'
import type { Transaction } from './database.ts'

/**
 * Starts a session's workspace as a copy of a tree of the same tenant. It adds one row, at any size.
 * It does nothing if the workspace has been opened before, so it is safe to repeat.
 *
 * Call it before the session's first tool call, or in its `history.beforeCommit`. Until `tx` has
 * committed, a draft or a row of history must keep the tree from being collected.
 *
 * @example
 * const { draft, ...state } = await ctx.workspaceStore.openDraft(parentWorkspace)
 * await startWorkspace(ctx.database.db, child, state)
 * await ctx.workspaceStore.dropDraft(child.tenant, draft)
 */
export async function startWorkspace(
  tx: Transaction,
  session: Pick<SessionInfo, 'tenant' | 'uid' | 'workspace'>,
  { family, tree, prepared }: WorkspaceState,
): Promise<void> {
  await sql`
    insert into workspaces (key, tenant, family, tree, prepared)
    values (${workspaceKeyOf(session)}, ${session.tenant}, ${family}, ${tree}, ${prepared})
    on conflict (key) do nothing`.execute(tx)
}
