import { DroverError } from '@drover/contracts/errors'
import type { FileEntry } from '@drover/contracts/files'
import {
  CommitFiles,
  type Draft,
  DropDraft,
  type FilesCommit,
  GetWorkspace,
  OpenDraft,
  type TreeId,
  type WorkspaceName,
  type WorkspaceState,
} from '@drover/contracts/workspaces'
import {
  type Context,
  FairSemaphore,
  type FileSystem,
  type OpenFile,
  type WorkspaceRef,
  type WriteOptions,
  withoutCaller,
} from '@drover/plugin'
import type { ObjectStore } from './objects/object-store.ts'
import type {} from './shared-objects.ts'
import { toLatin1 } from './trees/entries.ts'
import { Trees } from './trees/trees.ts'
import type { Family, Tree, Upload } from './trees/types.ts'

/** A caller is waiting, so an operation on the object store is not retried for longer. */
const PATIENCE_MS = 20_000

/** The name by which the store knows a workspace. */
export function nameOf({ key }: WorkspaceRef): WorkspaceName {
  return { tenant: key.slice(0, key.indexOf('/')), key }
}

/** Makes reads and writes of objects fail with UNAVAILABLE if the store stays away. */
function impatient(objects: ObjectStore): ObjectStore {
  async function limited<T>(signal: AbortSignal, task: (signal: AbortSignal) => Promise<T>) {
    const timeout = AbortSignal.timeout(PATIENCE_MS)
    return task(AbortSignal.any([signal, timeout])).catch((cause: unknown) => {
      if (!timeout.aborted) throw cause
      throw new DroverError('UNAVAILABLE', 'the object store does not answer', { cause })
    })
  }
  return {
    get: (key, signal) => limited(signal, (either) => objects.get(key, either)),
    put: (key, data, signal) => limited(signal, (either) => objects.put(key, data, either)),
    delete: (key, signal) => objects.delete(key, signal),
    list: (prefix, signal) => objects.list(prefix, signal),
    close: () => objects.close(),
  }
}

/**
 * Workspaces as their last commit left them. It needs no volume and no worker. A write is an upload,
 * which commits by itself and does not wait for a running command.
 */
export class CommittedFileSystem implements FileSystem {
  readonly #store: Context['store']
  readonly #workspaces: Context['workspaces']
  readonly #objects: ObjectStore
  readonly #frozen = new WeakMap<WorkspaceRef, WorkspaceState | undefined>()
  /** One at a time for each workspace, or each commit would make all the others merge again. */
  readonly #commits = new FairSemaphore(Infinity, { perTenant: 1 })

  constructor({ store, workspaces, objects }: Pick<Context, 'store' | 'workspaces' | 'objects'>) {
    this.#store = store
    this.#workspaces = workspaces
    this.#objects = impatient(objects)
  }

  treesOf({ tenant, family }: Family, signal = new AbortController().signal): Trees {
    return new Trees(this.#objects, { tenant, family }, signal)
  }

  async freeze(workspace: WorkspaceRef): Promise<WorkspaceRef> {
    const copy = { ...workspace }
    this.#frozen.set(copy, await this.#stateOf(workspace))
    return copy
  }

  async stat(workspace: WorkspaceRef, path: string): Promise<FileEntry> {
    const { trees, tree } = await this.#current(workspace)
    return trees.stat(tree, path)
  }

  async list(
    workspace: WorkspaceRef,
    path: string,
    page?: { after?: string; limit?: number },
  ): Promise<FileEntry[]> {
    const { trees, tree } = await this.#current(workspace)
    return trees.list(tree, path, page)
  }

  async open(workspace: WorkspaceRef, path: string): Promise<OpenFile> {
    const { trees, tree } = await this.#current(workspace)
    return trees.open(tree, path)
  }

  write(
    workspace: WorkspaceRef,
    path: string,
    data: Uint8Array | AsyncIterable<Uint8Array>,
    { expect, signal }: WriteOptions = {},
  ): Promise<FileEntry> {
    return this.withDraft(workspace, async ({ draft, family, tree }) => {
      const trees = this.treesOf({ ...nameOf(workspace), family }, signal)
      const upload = { draft, limit: this.#workspaces.limit, expect }
      const base = tree ?? undefined
      const written = await trees.withFile(base, path, data, upload)
      return this.#commit(
        workspace,
        { draft, base: tree, tree: written.tree ?? null },
        async (now) => {
          const merged = await trees.merge(base, now, written.tree, upload)
          if (merged.clashes.length === 0 && expect === undefined) return merged.tree
          // Writing again gives what this write would have done had it come second, errors included.
          const { chunks } = await trees.open(written.tree, written.entry.path)
          return (await trees.withFile(now, path, chunks, upload)).tree
        },
      ).then(() => written.entry)
    })
  }

  remove(workspace: WorkspaceRef, names?: readonly string[]): Promise<void> {
    const edits = names?.map((name) => ({ path: toLatin1(name), to: undefined }))
    return this.#edit(
      workspace,
      async (trees, tree, upload) => edits && trees.edit(tree, edits, upload),
    )
  }

  /** Deletes a file, a link or a whole folder. Throws FILE_NOT_FOUND if there is none. */
  delete(workspace: WorkspaceRef, path: string): Promise<void> {
    return this.#edit(workspace, (trees, tree, upload) => trees.without(tree, path, upload))
  }

  /** Commits snapshots of files whose truth is elsewhere, so there is nothing to merge. */
  record(workspace: WorkspaceRef, files: FilesCommit): Promise<void> {
    return this.#commit(workspace, files, async () => files.tree ?? undefined)
  }

  /** Runs a task that commits under a new draft. The draft is dropped if the task fails. */
  withDraft<T>(workspace: WorkspaceRef, task: (draft: Draft) => Promise<T>): Promise<T> {
    const name = nameOf(workspace)
    return withoutCaller(async () => {
      const opened = await this.#store.ask(workspace.session, OpenDraft, name)
      return task(opened).catch(async (error: unknown) => {
        const dropped = { tenant: name.tenant, draft: opened.draft }
        // A draft that stays is revoked later.
        await this.#store.ask(workspace.session, DropDraft, dropped).catch(() => {})
        throw error
      })
    })
  }

  #edit(
    workspace: WorkspaceRef,
    edit: (trees: Trees, tree: Tree, upload: Upload) => Promise<Tree>,
  ): Promise<void> {
    return this.withDraft(workspace, async ({ draft, family, tree: base }) => {
      const trees = this.treesOf({ ...nameOf(workspace), family })
      const edited = (tree: Tree): Promise<Tree> => edit(trees, tree, { draft })
      const tree = (await edited(base ?? undefined)) ?? null
      await this.#commit(workspace, { draft, base, tree }, edited)
    })
  }

  /** `redo` makes the same change to a tree that has been committed meanwhile. */
  #commit(
    workspace: WorkspaceRef,
    first: FilesCommit,
    redo: (now: string | undefined) => Promise<string | undefined>,
  ): Promise<void> {
    const { session, key } = workspace
    const request = { tenant: nameOf(workspace).tenant, session, cause: 'upload' as const }
    return this.#commits.run(key, async () => {
      for (let files = first; ; ) {
        const outcome = await this.#store.ask(session, CommitFiles, { ...request, files })
        if (outcome.status === 'committed') return
        if (outcome.status !== 'moved')
          throw outcome.status === 'closed'
            ? new DroverError('SESSION_NOT_FOUND', `the session "${session?.id}" was deleted`)
            : new DroverError('CONFLICT', 'the workspace was deleted, or the upload took too long')
        const tree: TreeId = (await redo(outcome.tree ?? undefined)) ?? null
        files = { ...first, base: outcome.tree, tree }
      }
    })
  }

  async #stateOf(workspace: WorkspaceRef): Promise<WorkspaceState | undefined> {
    if (this.#frozen.has(workspace)) return this.#frozen.get(workspace)
    return withoutCaller(() => this.#store.ask(workspace.session, GetWorkspace, nameOf(workspace)))
  }

  /** The empty tree is read without any object, so its family does not matter. */
  async #current(workspace: WorkspaceRef): Promise<{ trees: Trees; tree: string | undefined }> {
    const state = await this.#stateOf(workspace)
    const trees = this.treesOf({ ...nameOf(workspace), family: state?.family ?? '' })
    return { trees, tree: state?.tree ?? undefined }
  }
}
