import { refOf } from '@drover/contracts/sessions'
import {
  CommitFiles,
  type Draft,
  DropDraft,
  GetWorkspace,
  OpenDraft,
  PinWorkspace,
  UnpinWorkspace,
  type WorkspaceState,
} from '@drover/contracts/workspaces'
import type {
  Context,
  KeptWorkspace,
  ToolInvocation,
  WorkspaceRef,
  WorkspaceSize,
} from '@drover/plugin'
import { Trees } from '@drover/workspace/trees/trees'
import type { Tree } from '@drover/workspace/trees/types'
import { type RunningCall, runningOf } from '../running-call.ts'
import { Cache, type Lease, type Wanted } from './cache.ts'
import type { Opened } from './change.ts'
import type { Copy } from './copy.ts'
import { CopyChange, wiped } from './copy-change.ts'
import { isDiskFull, Quota } from './quota.ts'
import { diskFull, eachMeasure } from './size.ts'

/** Lends calls this worker's copies of their workspaces, each brought to its committed tree. */
export class Copies {
  readonly cache: Cache
  readonly #ctx: Pick<Context, 'workspaces' | 'objects' | 'store'>

  constructor(ctx: Context, cacheLimit: WorkspaceSize) {
    const { workspaces, objects, store } = ctx
    this.#ctx = { workspaces, objects, store }
    this.cache = new Cache(ctx, cacheLimit)
  }

  /** `state` is undefined for a workspace that nothing was written to. */
  async read(call: ToolInvocation, state: WorkspaceState | undefined): Promise<Lease> {
    const tree = state?.tree ?? undefined
    const lease = await this.cache.toRead(this.#wanted(call, state?.family ?? 'empty'), tree)
    // A writer that comes meanwhile must wait, or the restore would discard its changes.
    await lease.copy.writing.run('', () => this.#restore(call, lease, tree))
    return lease
  }

  /** Starts the change of a call that the store has made the writer. */
  async change(call: ToolInvocation, opened: Opened, isSetup: boolean): Promise<CopyChange> {
    const running = runningOf(call)
    const { family, tree } = opened.draft
    const lease = await this.cache.toChange(this.#wanted(call, family))
    const { copy } = lease
    const held = { copy, release: lease.release }
    try {
      // A call that still holds the copy is finishing, or was given up for lost without knowing.
      if (copy.isWriterInLine) copy.writer?.giveUp()
      else void copy.writer?.confirm()
      const unlock = await copy.writing.acquire('', { signal: call.signal })
      copy.writer = running
      held.release = () => {
        if (copy.writer === running) copy.writer = undefined
        unlock()
        lease.release()
      }
      // Nobody may see what a setup does with its credentials.
      while (isSetup && copy.users.readers > 0) await this.cache.nextRelease(call)
      if (running.work.rolledBack && copy.users.jobs === 0) await copy.wipeHome()
    } catch (error) {
      held.release()
      throw error
    }
    await this.#restore(call, held, tree ?? undefined)
    const draft = { ...opened.draft, tree: copy.base ?? null }
    return new CopyChange(
      { draft, reopen: () => this.#waitInLine(running, copy, opened) },
      {
        ...held,
        quota: this.#quota(copy),
        trees: this.#trees(call.tenant, family, running.lost),
        onWiped: running.giveUp,
      },
    )
  }

  /** Keeps a copy, and its workspace's calls, on this worker. */
  async keep(call: ToolInvocation, copy: Copy, id: string): Promise<KeptWorkspace> {
    const { store } = this.#ctx
    const { tenant } = call
    const session = refOf(call.session)
    const { discarded } = copy
    const pinned = await this.pin(call, copy.workspace, id, copy)
    const quota = this.#quota(copy)
    const failed = new AbortController()
    const released = new AbortController()
    const stopWatching = quota.watch((excess) => failed.abort(excess))
    const reopen = (): Promise<Draft> =>
      store.ask(session, OpenDraft, { tenant, key: copy.workspace.key })
    const trees = this.#trees(tenant, copy.family, released.signal)

    const commit: KeptWorkspace['commit'] = async (
      send = (files) => store.ask(session, CommitFiles, { tenant, session, files, cause: 'job' }),
    ) => {
      discarded.throwIfAborted()
      const draft = await reopen()
      const { release } = this.cache.lease(copy, 'writers')
      const change = new CopyChange(
        { draft, reopen },
        { copy, quota, trees, onWiped: () => failed.abort(wiped()), release },
      )
      try {
        copy.checkout.markDirty()
        await change.upload()
        return await change.commit(send)
      } finally {
        change.release()
        await store.ask(session, DropDraft, { tenant, draft: change.draft.draft })
      }
    }
    return {
      workspace: copy.workspace,
      signal: AbortSignal.any([failed.signal, discarded]),
      // What a call has written so far must commit with that call's result, or not at all.
      commit: (send) => copy.writing.run('', () => commit(send)),
      async release() {
        stopWatching()
        released.abort()
        copy.checkout.markDirty()
        copy.homeSize = undefined
        await pinned.release()
      },
    }
  }

  /** Keeps a workspace's calls on this worker, and `copy` on its disk. Nothing is committed. */
  async pin(
    call: ToolInvocation,
    workspace: WorkspaceRef,
    id: string,
    copy?: Copy,
  ): Promise<KeptWorkspace> {
    const { store } = this.#ctx
    const session = refOf(call.session)
    await store.ask(session, PinWorkspace, { session, id, pool: runningOf(call).pool })
    const lease = copy && this.cache.lease(copy, 'jobs')
    return {
      workspace,
      signal: new AbortController().signal,
      commit: async () => false,
      release() {
        lease?.release()
        return store.ask(session, UnpinWorkspace, { session, id })
      },
    }
  }

  /**
   * A call asks to be the writer again after a failover has lost its place. The new writer may be
   * waiting for this copy, and then the call must give it up, or each would wait for the other.
   */
  async #waitInLine(
    running: RunningCall,
    copy: Copy,
    { reopen }: Opened,
  ): Promise<Draft | undefined> {
    if (copy.users.writers > 1) running.giveUp()
    copy.isWriterInLine = true
    try {
      return await reopen()
    } finally {
      copy.isWriterInLine = false
    }
  }

  /** If it fails, the lease is released. */
  async #restore(call: ToolInvocation, { copy, release }: Lease, named: Tree): Promise<void> {
    const trees = this.#trees(call.tenant, copy.family, call.signal)
    const restore = async (): Promise<void> => {
      // A job may have committed since the store named the tree. Going back would overwrite what
      // the jobs that still run have written.
      const mayBeOld = copy.users.jobs > 0 && named !== copy.base
      const tree = mayBeOld ? await this.#currentTree(call, copy) : named
      if (tree !== copy.base) {
        const size = await trees.size(tree)
        await this.cache.makeRoom(eachMeasure((key) => size[key] - copy.size[key]))
      }
      await copy.moveTo(trees, tree)
    }
    try {
      const restoring = restore()
      await runningOf(call).lendSlotDuring(restoring)
      await restoring
    } catch (error) {
      release()
      if (!copy.isIntact) runningOf(call).giveUp()
      throw isDiskFull(error) ? diskFull() : error
    }
  }

  async #currentTree({ session, tenant, signal }: ToolInvocation, copy: Copy): Promise<Tree> {
    const name = { tenant, key: copy.workspace.key }
    return (await this.#ctx.store.ask(session, GetWorkspace, name, signal))?.tree ?? undefined
  }

  #wanted(call: ToolInvocation, family: string): Wanted {
    return { workspace: this.#ctx.workspaces.of(call.session), family, call }
  }

  #quota(copy: Copy): Quota {
    return new Quota(copy, this.cache, this.#ctx.workspaces.limit)
  }

  #trees(tenant: string, family: string, signal: AbortSignal): Trees {
    return new Trees(this.#ctx.objects, { tenant, family }, signal)
  }
}
