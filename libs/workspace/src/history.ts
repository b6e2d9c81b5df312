import { rm } from 'node:fs/promises'
import { ListRecordedTrees } from '@drover/contracts/forks'
import type { SessionInfo } from '@drover/contracts/sessions'
import { GetWorkspace, type TreeId } from '@drover/contracts/workspaces'
import type { Context, WorkspaceHistory, WorkspaceRef } from '@drover/plugin'
import { CommittedFileSystem, nameOf } from './committed-fs.ts'
import { BuiltInFileSystem } from './local-fs.ts'
import { withSnapshotLock } from './lock.ts'
import { refuseIfPreparing } from './preparing.ts'
import { Snapshotter } from './snapshotter.ts'
import { whyUnrecorded } from './unrecorded.ts'

const SNAPSHOT_MS = 60_000

/**
 * A committed workspace records its own history. This does it for the files whose truth is
 * elsewhere: in a user's directory, or with a provider of `fs`.
 */
class History implements WorkspaceHistory {
  readonly #ctx: Pick<Context, 'workspaces' | 'fs' | 'store' | 'objects'>
  readonly #committed: CommittedFileSystem

  constructor({ workspaces, fs, store, objects }: Context) {
    this.#ctx = { workspaces, fs, store, objects }
    this.#committed =
      fs instanceof BuiltInFileSystem ? fs.committed : new CommittedFileSystem(this.#ctx)
  }

  async record<T>(session: SessionInfo, change: () => Promise<T>): Promise<T> {
    const { workspaces, fs } = this.#ctx
    const workspace = workspaces.of(session)
    const isBuiltIn = fs instanceof BuiltInFileSystem
    if (!isBuiltIn) refuseIfPreparing(workspace)
    if (!(isBuiltIn ? workspace.host : fs.snapshots)) return change()
    const snapshotter = new Snapshotter(this.#ctx)
    const recording = this.#committed.withDraft(workspace, async (opened) => {
      const take = (tree: TreeId) =>
        snapshotter.take(
          session.tenant,
          workspace,
          { ...opened, tree },
          AbortSignal.timeout(SNAPSHOT_MS),
        )
      const { draft, tree: base } = opened
      const before = await take(base)
      const result = await change()
      await this.#committed.record(workspace, { draft, base, before, tree: await take(before) })
      return result
    })
    return recording.finally(() => snapshotter.close())
  }

  async remove(session: SessionInfo): Promise<void> {
    const { workspaces, fs, store } = this.#ctx
    const workspace = workspaces.of(session)
    if (session.workspace.kind === 'own') return this.removeNamed(workspace)
    const { snapshots } = fs
    if (!snapshots) return
    const name = nameOf(workspace)
    const current = await store.ask(undefined, GetWorkspace, name)
    await withSnapshotLock(workspace, undefined, async () => {
      const others = await store.ask(undefined, ListRecordedTrees, { ...name, except: session.uid })
      const ids = current?.tree ? [current.tree, ...others] : others
      await snapshots.keep(
        workspace,
        ids.filter((id) => !whyUnrecorded(id)),
      )
    })
  }

  async removeNamed(workspace: WorkspaceRef): Promise<void> {
    const { fs } = this.#ctx
    const { snapshots } = fs
    // The store erases committed trees. The built-in `fs` has a folder here only from format 1.
    await (fs instanceof BuiltInFileSystem ? fs.local : fs).remove(workspace)
    if (snapshots) await withSnapshotLock(workspace, undefined, () => snapshots.keep(workspace, []))
    // Another process may create a lock file meanwhile.
    await rm(workspace.state, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** The services that the `workspace-history` row needs. */
export const inject = ['workspaces', 'fs', 'store', 'objects']

/** The `workspace-history` row. It provides `ctx.workspaceHistory`. */
export function apply(ctx: Context): void {
  const history = new History(ctx)
  ctx.provide('workspaceHistory', history)
  ctx.on('workspace/remove', (session) => history.remove(session))
}
