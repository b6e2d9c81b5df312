import { execFile } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Draft, TreeId } from '@drover/contracts/workspaces'
import type { Context, WorkspaceRef } from '@drover/plugin'
import { errnoOf } from './folder.ts'
import { BuiltInFileSystem } from './local-fs.ts'
import { isHidden } from './locate.ts'
import { withSnapshotLock } from './lock.ts'
import { visibleFiles } from './ripgrep.ts'
import type {} from './shared-objects.ts'
import { Checkout } from './trees/checkout.ts'
import { Trees } from './trees/trees.ts'
import type { Tree } from './trees/types.ts'
import { unrecorded, whyUnrecorded } from './unrecorded.ts'

/** The average length of a path that the listing allows for. */
const PATH_BYTES = 200

/** The files of a user's directory that git would track. Paths are Latin-1. */
async function trackedFiles(workspace: WorkspaceRef, limit: number): Promise<string[]> {
  const tooMany = new DroverError(
    'TOO_LARGE',
    `the workspace has more than ${limit} files, the limit for a snapshot`,
  )
  const options = {
    cwd: workspace.root,
    encoding: 'latin1' as const,
    maxBuffer: limit * PATH_BYTES,
  }
  const listing = await new Promise<string>((resolve, reject) =>
    execFile('rg', ['--files', ...visibleFiles(workspace, '.')], options, (error, stdout) => {
      // A non-zero exit code only means that there are no files, or that one was unreadable.
      if (!error || typeof error.code === 'number') resolve(stdout)
      else reject(error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER' ? tooMany : error)
    }),
  )
  const files = listing.split('\0').filter(Boolean)
  if (files.length > limit) throw tooMany
  return files
}

type Dependencies = Pick<Context, 'workspaces' | 'objects' | 'fs'>

/**
 * Takes snapshots of the files that are not kept as trees, for diffs and forks: a provider's, or a
 * user's directory less `.git` and what `.gitignore` names.
 */
export class Snapshotter {
  readonly #deps: Dependencies
  /** It remembers the latest directory, so that only the files that changed are read again. */
  #checkout: Checkout | undefined

  constructor({ workspaces, objects, fs }: Dependencies) {
    this.#deps = { workspaces, objects, fs }
  }

  /** Returns the id to commit under `draft`. If there can be no snapshot, it is `unrecorded`. */
  async take(
    tenant: string,
    workspace: WorkspaceRef,
    draft: Omit<Draft, 'prepared'>,
    signal: AbortSignal,
  ): Promise<TreeId> {
    const { objects, fs } = this.#deps
    try {
      const { snapshots } = fs
      if (snapshots)
        return await withSnapshotLock(workspace, signal, () => snapshots.take(workspace))
      if (!(fs instanceof BuiltInFileSystem)) return null
      const trees = new Trees(objects, { tenant, family: draft.family }, signal)
      return (await this.#store(workspace, trees, draft)) ?? null
    } catch (error) {
      // A system error's message holds this machine's paths.
      const isSystemError = error instanceof Error && 'errno' in error
      return unrecorded((isSystemError && errnoOf(error)) || messageOf(error))
    }
  }

  async close(): Promise<void> {
    await this.#checkout?.close()
  }

  async #store(
    workspace: WorkspaceRef,
    trees: Trees,
    { draft, tree }: Pick<Draft, 'draft' | 'tree'>,
  ): Promise<Tree> {
    if (isHidden(workspace, '.')) return undefined
    const limit = this.#deps.workspaces.hostLimit
    const files = await trackedFiles(workspace, limit.files)
    if (this.#checkout?.root !== workspace.root) {
      void this.close()
      // The saved index spares the next `drover run` from reading every file again.
      mkdirSync(workspace.state, { recursive: true })
      this.#checkout = new Checkout(workspace.root, { indexFile: join(workspace.state, 'index') })
    }
    this.#checkout.markDirty()
    return this.#checkout.store(trees, {
      draft,
      base: tree && whyUnrecorded(tree) === undefined ? tree : undefined,
      limit,
      only: { files, hidden: workspace.hidden },
      // The user's own programs may be writing.
      busy: true,
    })
  }
}
