/** An isolated child has a workspace of its own, which starts as a copy of its parent's. */
import { hasCode, messageOf } from '@drover/contracts/errors'
import type { SessionInfo } from '@drover/contracts/sessions'
import { CONFLICTS_FOLDER, MergeTrees, type SubagentMerge } from '@drover/contracts/subagent-merges'
import type { Draft, TreeId, WorkspaceName } from '@drover/contracts/workspaces'
import { type Context, FairSemaphore } from '@drover/plugin'
import {
  type FilesWrite,
  fileServices,
  readEvents,
  sql,
  startWorkspace,
} from '@drover/plugin/store'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import { requireRecorded } from '@drover/workspace/unrecorded'

/** Errors of a merge that another try may not meet. */
const TRANSIENT = ['UNAVAILABLE', 'OVERLOADED', 'QUOTA_EXCEEDED'] as const

const workspaceOf = (session: SessionInfo): WorkspaceName => ({
  tenant: session.tenant,
  key: workspaceKeyOf(session),
})

function describeFiles({ session, conflicts, total, error }: SubagentMerge): string {
  if (error)
    return `[Its changes could not be merged: ${error}. They remain in the session ${session}.]`
  if (total === 0) return '[Its changes were merged into your workspace.]'
  const lines = conflicts.map(
    ({ path, deleted }) => `- ${JSON.stringify(path)}${deleted ? ', which it deleted' : ''}`,
  )
  return [
    '[Its changes were merged, except for conflicts with changes that your workspace got meanwhile. There your version was kept:',
    ...lines,
    ...(total > lines.length ? [`- and ${total - lines.length} more`] : []),
    `Its versions are under ${CONFLICTS_FOLDER}/${session}/. Merge them yourself, then delete that folder.]`,
  ].join('\n')
}

/** What the parent's model is told about a merge. */
function describe(merge: SubagentMerge): string {
  const refs = merge.refs?.map((ref) => JSON.stringify(ref)).join(', ')
  if (!refs) return describeFiles(merge)
  return `${describeFiles(merge)}\n[Your git repository changed meanwhile too, so your branches and index were kept, and its changes show as uncommitted. Its commits are at ${refs}.]`
}

/** Copies a workspace for a child, and merges the copy back. Both are safe to repeat. */
export class Isolation {
  readonly #ctx: Pick<Context, 'database' | 'workspaceStore' | 'journal' | 'persistence'>
  readonly #askFileService: ReturnType<typeof fileServices>
  /** One at a time for each workspace, or each commit would make the others merge again. */
  readonly #merges = new FairSemaphore(Infinity, { perTenant: 1 })

  constructor({ database, workspaceStore, journal, persistence, rpc }: Context) {
    this.#ctx = { database, workspaceStore, journal, persistence }
    this.#askFileService = fileServices(rpc)
  }

  /** The first row of the child's history records where it started, and keeps that tree. */
  async copy(parent: SessionInfo, child: SessionInfo): Promise<void> {
    const { database, workspaceStore } = this.#ctx
    const { draft, ...state } = await workspaceStore.openDraft(workspaceOf(parent))
    const { tenant, key } = workspaceOf(child)
    try {
      await database.db.transaction().execute(async (tx) => {
        await startWorkspace(tx, child, {
          family: state.family,
          tree: requireRecorded(state.tree),
          // `setup` never runs over a user's files.
          prepared: state.prepared || parent.workspace.kind === 'host',
        })
        await sql`
          insert into workspace_history (tenant, session, seq, time, workspace, family, before, after, cause, prepared)
          select ${tenant}, ${child.uid}, 0, now(), key, family, tree, tree, 'merge', prepared from workspaces
          where key = ${key} and not exists (select from workspace_history where workspace = ${key})`.execute(
          tx,
        )
      })
    } finally {
      await workspaceStore.dropDraft(tenant, draft)
    }
  }

  /** Merges the child's changes, once, and returns a note on that for the parent's model. */
  mergeBack(parent: SessionInfo, child: SessionInfo, callSeq: number): Promise<string> {
    return this.#merges.run(workspaceKeyOf(parent), () => this.#mergeBack(parent, child, callSeq))
  }

  async #mergeBack(parent: SessionInfo, child: SessionInfo, callSeq: number): Promise<string> {
    const { persistence, workspaceStore } = this.#ctx
    for (;;) {
      for await (const { data } of readEvents(persistence, parent, {
        after: callSeq,
        types: ['subagent/merged'],
      }))
        if (data.session === child.id) return describe(data)
      const draft = await workspaceStore.openDraft(workspaceOf(parent))
      try {
        const versions = await this.#hold(child, draft)
        if (!versions || versions.base === versions.child) return '[It changed no files.]'
        if (!(await this.#commit(parent, child, draft, versions))) return ''
      } finally {
        await workspaceStore.dropDraft(parent.tenant, draft.draft)
      }
    }
  }

  /** Has the draft keep the child's trees, in case the child is erased during the merge. */
  async #hold(
    child: SessionInfo,
    { draft, family }: Draft,
  ): Promise<Record<'base' | 'child', TreeId> | undefined> {
    const key = workspaceKeyOf(child)
    const { rows } = await sql<Record<'base' | 'child', TreeId>>`
      with versions as materialized (
        select h.before as base, w.tree as child from workspaces w join workspace_history h on h.workspace = w.key
        where w.key = ${key} and w.family = ${family} order by h.id limit 1 for share),
      held as (
        update workspace_drafts set bases = array_remove(bases || array[base, child], null)
        from versions where id = ${draft})
      select * from versions`.execute(this.#ctx.database.db)
    return rows[0]
  }

  /** One try. The files commit with the event that says so. False if the parent is gone. */
  async #commit(
    parent: SessionInfo,
    { tenant, id: session }: SessionInfo,
    { draft, family, tree: current }: Draft,
    versions: Record<'base' | 'child', TreeId>,
  ): Promise<boolean> {
    const directoryOf = parent.workspace.kind === 'host' ? parent : undefined
    let data: SubagentMerge
    let files: FilesWrite | undefined
    try {
      const request = {
        tenant,
        family,
        draft,
        ...versions,
        parent: current,
        session,
        directoryOf,
      }
      const { tree, ...outcome } = await this.#askFileService(MergeTrees, request)
      data = { session, ...outcome }
      files = { draft, base: current, tree, cause: 'merge' }
    } catch (error) {
      if (TRANSIENT.some((code) => hasCode(error, code))) throw error
      data = { session, conflicts: [], total: 0, error: messageOf(error) }
    }
    for (;;) {
      const written = await this.#ctx.journal.write(parent.uid, {
        operation: { kind: 'input', events: [{ type: 'subagent/merged', data }], admitted: true },
        key: `subagent/merged ${session}`,
        files,
      })
      if (written.status !== 'moved' || !files || !directoryOf) return written.status !== 'gone'
      // A directory has the merge already, and the tree is only its snapshot.
      files = { ...files, base: written.tree }
    }
  }
}
