import { readFile, rm } from 'node:fs/promises'
import type { Draft, TreeId } from '@drover/contracts/workspaces'
import {
  type FileSystem,
  type SendFiles,
  ToolError,
  type ToolInvocation,
  type WorkspaceRef,
} from '@drover/plugin'
import { ignore } from '@drover/workspace/folder'
import { preparingFile } from '@drover/workspace/preparing'
import { writeState } from '@drover/workspace/workspaces'
import type { Change, Opened, Preparation } from './change.ts'

/** What a direct change works with. */
export interface DirectAccess {
  workspace: WorkspaceRef
  fs: FileSystem
  /** Takes a snapshot, and returns its id. It never throws. */
  snapshot(draft: Draft): Promise<TreeId>
  /** True if the files may differ from the last snapshot, as at the start of a turn. */
  isStale: boolean
  onCommitted(): void
}

/**
 * Changes to a user's directory, or to a provider's files. They take effect at once and cannot be
 * rolled back. Snapshots before and after them are committed only for diffs and forks.
 */
export class DirectChange implements Change {
  readonly workspace: WorkspaceRef
  draft: Draft
  readonly #reopen: Opened['reopen']
  readonly #access: DirectAccess
  #before: Promise<TreeId> | undefined
  #after: TreeId = null

  constructor({ draft, reopen }: Opened, access: DirectAccess) {
    this.workspace = access.workspace
    this.draft = draft
    this.#reopen = reopen
    this.#access = access
  }

  async run<T>(_call: ToolInvocation, task: () => Promise<T>): Promise<T> {
    if (this.#access.isStale) this.#before ??= this.#access.snapshot(this.draft)
    await this.#before
    return task()
  }

  /** Undoing a setup here means removing what it added to the root. */
  async prepare(_call: ToolInvocation, setup: Preparation | undefined): Promise<void> {
    const { workspace, fs } = this.#access
    const marker = preparingFile(workspace)
    // The marker lists the entries from before the first attempt. If it exists, a worker died.
    const interrupted = await readFile(marker, 'utf8').catch(ignore('ENOENT'))
    if (!interrupted && !setup) return
    const names = async (): Promise<string[]> =>
      (await fs.list(workspace, '.')).map(({ path }) => path)
    const before = new Set<string>(interrupted ? JSON.parse(interrupted) : await names())
    const undo = async (): Promise<void> =>
      fs.remove(
        workspace,
        (await names()).filter((name) => !before.has(name)),
      )
    if (!interrupted) await writeState(marker, JSON.stringify([...before]))
    else if (!this.draft.prepared) await undo()
    try {
      if (setup) {
        await setup.run()
        await this.upload()
        if (!(await this.commit(setup.commit)))
          throw new ToolError('CANCELLED', 'The call was closed.')
      }
    } catch (error) {
      await undo()
      await rm(marker)
      throw error
    }
    await rm(marker)
  }

  async upload(): Promise<void> {
    const before = await this.#before
    this.#after = await this.#access.snapshot({ ...this.draft, tree: before ?? this.draft.tree })
  }

  async commit(send: SendFiles): Promise<boolean> {
    for (;;) {
      const { draft, tree: base } = this.draft
      const outcome = await send({ draft, base, tree: this.#after, before: await this.#before }, [])
      if (outcome.status === 'moved') this.draft = { ...this.draft, tree: outcome.tree }
      else if (outcome.status === 'revoked') {
        const reopened = await this.#reopen()
        if (!reopened) return false
        // Both snapshots may have lost their objects, and only one can be taken again.
        this.draft = reopened
        this.#before = undefined
        await this.upload()
      } else {
        if (outcome.status === 'closed') return false
        this.draft = { ...this.draft, tree: this.#after }
        if (this.#before) this.#access.onCommitted()
        return true
      }
    }
  }

  release(): void {}
}
