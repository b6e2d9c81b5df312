import { messageOf } from '@drover/contracts/errors'
import type { Draft } from '@drover/contracts/workspaces'
import { type SendFiles, ToolError, type ToolInvocation, type WorkspaceRef } from '@drover/plugin'
import type { Trees } from '@drover/workspace/trees/trees'
import type { Tree } from '@drover/workspace/trees/types'
import type { Change, Opened, Preparation } from './change.ts'
import type { Copy } from './copy.ts'
import type { Quota } from './quota.ts'

/** What a change to a copy works with. */
export interface CopyAccess {
  copy: Copy
  quota: Quota
  /** Its signal aborts only if the change can no longer be committed. */
  trees: Trees
  /** Called if the copy or its workspace is gone, and the change with it. */
  onWiped(): void
  release(): void
}

/** The error of a call whose files were wiped before they were committed. */
export function wiped(): ToolError {
  return new ToolError('WORKSPACE_LOST', "The workspace, or the worker's copy of it, was deleted.")
}

/** Changes to this worker's copy of a workspace. They count for nothing until they are committed. */
export class CopyChange implements Change {
  draft: Draft
  readonly #reopen: Opened['reopen']
  readonly #access: CopyAccess
  readonly #tasks = new Set<Promise<unknown>>()
  /** The only paths that can have changed. Undefined if any can. */
  #changed: string[] | undefined
  /** Set if the files grew too large while a task ran. */
  #excess: unknown
  #uploaded: Tree
  /** True while the copy may hold a task's changes that are not committed. */
  #isPending = false

  constructor({ draft, reopen }: Opened, access: CopyAccess) {
    this.draft = draft
    this.#reopen = reopen
    this.#access = access
    this.#changed = access.copy.users.jobs > 0 ? undefined : []
  }

  get copy(): Copy {
    return this.#access.copy
  }

  get workspace(): WorkspaceRef {
    return this.copy.workspace
  }

  async run<T>(
    call: ToolInvocation,
    task: () => Promise<T>,
    changed?: (result: T) => readonly string[],
  ): Promise<T> {
    this.copy.checkout.markDirty()
    this.#isPending = true
    const stopWatching = this.#access.quota.watch((excess) => {
      this.#excess = excess
      call.abort(excess)
    })
    const running = Promise.try(task)
    this.#tasks.add(running)
    let paths: readonly string[] | undefined
    try {
      const result = await running
      paths = changed?.(result)
      return result
    } finally {
      stopWatching()
      this.#tasks.delete(running)
      this.#changed = paths && this.#changed?.concat(paths)
      if (!paths) this.copy.homeSize = undefined
    }
  }

  async prepare(call: ToolInvocation, setup: Preparation | undefined): Promise<void> {
    if (!setup) return
    const { copy, trees } = this.#access
    try {
      await this.run(call, setup.run)
    } catch (error) {
      this.#requireIntact()
      await copy.undo(trees)
      throw error
    } finally {
      if (setup.hasCredentials) await copy.wipeHome()
    }
    await this.upload()
    if (!(await this.commit(setup.commit))) throw new ToolError('CANCELLED', 'The call was closed.')
    await copy.moveTo(trees, this.draft.tree ?? undefined)
    this.#changed = copy.users.jobs > 0 ? undefined : []
  }

  async upload(): Promise<void> {
    const { copy, quota, trees } = this.#access
    const busy = this.#tasks.size > 0 || copy.users.jobs > 0
    try {
      if (this.#excess) throw this.#excess
      this.#requireIntact()
      this.#uploaded = await quota.within((limit) =>
        copy.checkout.store(trees, {
          draft: this.draft.draft,
          base: copy.base,
          changed: busy ? undefined : this.#changed,
          limit,
          busy,
        }),
      )
      this.#requireIntact()
      if (this.#uploaded === copy.base && this.#tasks.size === 0) this.#isPending = false
    } catch (error) {
      this.#requireIntact()
      // If this fails too, the files stay marked as dirty and the next call restores them.
      await copy.undo(trees).catch(() => {})
      if (copy.users.jobs === 0) await copy.wipeHome()
      const code = error instanceof ToolError ? error.code : 'WORKSPACE_ERROR'
      throw new ToolError(
        code,
        `${messageOf(error)} Every change that it made to files was undone.`,
      )
    }
  }

  async commit(send: SendFiles): Promise<boolean> {
    const { copy, trees } = this.#access
    let [base, tree] = [copy.base, this.#uploaded]
    const clashes = new Set<string>()
    for (;;) {
      const { draft } = this.draft
      const theirs = this.draft.tree ?? undefined
      if (theirs !== base) {
        const merged = await trees.merge(base, tree, theirs, { draft }).catch((error: unknown) => {
          throw new ToolError('WORKSPACE_ERROR', `Its changes were undone: ${messageOf(error)}`)
        })
        for (const path of merged.clashes) clashes.add(path)
        ;[base, tree] = [theirs, merged.tree]
      }
      const outcome = await send({ draft, base: base ?? null, tree: tree ?? null }, [...clashes])
      if (outcome.status === 'moved') this.draft = { ...this.draft, tree: outcome.tree }
      else if (outcome.status === 'revoked') {
        const reopened = await this.#reopen()
        if (!reopened) return false
        this.draft = reopened
        await this.upload()
        ;[base, tree] = [copy.base, this.#uploaded]
      } else {
        if (outcome.status === 'closed') return false
        this.draft = { ...this.draft, tree: tree ?? null }
        this.#isPending = false
        await copy.committed(trees, this.#uploaded, tree)
        return true
      }
    }
  }

  release(): void {
    const { copy, release } = this.#access
    // Otherwise a job would commit them, and a call that runs again would take effect twice.
    if (this.#isPending) copy.discard()
    this.#isPending = false
    if (this.#tasks.size === 0) release()
    // A tool that ignored its abort may still be writing.
    else
      void Promise.allSettled(this.#tasks).then(() => {
        copy.checkout.markDirty()
        release()
      })
  }

  /**
   * A workspace that was erased, or lost in a failover, starts again in a new family. It could not
   * read the objects that are uploaded for a copy of the old one.
   */
  #requireIntact(): void {
    if (this.copy.isIntact && this.copy.family === this.draft.family) return
    this.#access.onWiped()
    throw wiped()
  }
}
