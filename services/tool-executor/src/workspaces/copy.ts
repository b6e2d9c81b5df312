import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, opendirSync, writeFileSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { FairSemaphore, ToolError, type WorkspaceRef, type WorkspaceSize } from '@drover/plugin'
import { Checkout } from '@drover/workspace/trees/checkout'
import type { Trees } from '@drover/workspace/trees/trees'
import type { Tree } from '@drover/workspace/trees/types'
import type { RunningCall } from '../running-call.ts'
import { EMPTY } from './size.ts'
import { removeFolder, type Slot } from './volume.ts'

const MAX_CANARIES = 16

function firstEntryOf(folder: string): string | undefined {
  using entries = opendirSync(folder)
  return entries.readSync()?.name
}

/** One copy of a workspace on this worker's disk: its files, and a HOME for its commands. */
export class Copy {
  readonly workspace: WorkspaceRef
  readonly home: string
  readonly family: string
  readonly slot: Slot
  readonly checkout: Checkout
  /** Held for as long as a call may change the files, or a job's changes are being committed. */
  readonly writing = new FairSemaphore(1)
  /** The call that holds `writing`. */
  writer: RunningCall | undefined
  /** True while that call waits for the store to make it the workspace's writer again. */
  isWriterInLine = false
  /** The tree that its readers were given. */
  reading: Tree
  /** How many calls read it, how many hold or await `writing`, and how many jobs keep it. */
  readonly users = { readers: 0, writers: 0, jobs: 0 }
  /** The uid of the session that used it last. */
  session = ''
  usedAt = 0
  /** The committed tree that the files started from, and its size. */
  base: Tree
  size = EMPTY
  /** Undefined if a command may have changed HOME since it was measured. */
  homeSize: WorkspaceSize | undefined = EMPTY
  readonly #canaries: string[] = []
  readonly #moving = new FairSemaphore(1)
  #isRetired = false
  #discarding = new AbortController()

  constructor(workspace: WorkspaceRef, family: string, slot: Slot, state: string) {
    const root = join(state, 'files')
    this.home = join(state, 'home')
    this.workspace = { ...workspace, state, root, checkout: { home: this.home } }
    this.family = family
    this.slot = slot
    this.checkout = new Checkout(root, { indexFile: join(state, `index-${randomUUID()}`) })
    mkdirSync(root, { recursive: true })
    mkdirSync(this.home, { recursive: true })
    // `rm -r` works in the directory's order, so one canary must come before the files.
    do {
      const canary = join(state, `.canary-${this.#canaries.length}`)
      writeFileSync(canary, '')
      this.#canaries.push(canary)
    } while (this.#canaries.length < MAX_CANARIES && !firstEntryOf(state)?.startsWith('.canary'))
  }

  get isIdle(): boolean {
    return Object.values(this.users).every((count) => count === 0)
  }

  /** False if the cache is being wiped. What is missing then was not deleted by a command. */
  get isIntact(): boolean {
    const paths = [...this.#canaries, this.workspace.root]
    return !this.#isRetired && this.slot.isHeld && paths.every(existsSync)
  }

  /** Aborts when the changes that are not committed are discarded, which a job must be told. */
  get discarded(): AbortSignal {
    return this.#discarding.signal
  }

  /** Call it when the copy leaves the cache, after which another may take its path. */
  retire(): void {
    this.#isRetired = true
    // It fails if it cannot save the index, which nothing needs any more.
    this.checkout.close().catch(() => {})
  }

  /** Brings the files to a committed tree. Other changes are discarded, unless a job keeps them. */
  moveTo(trees: Trees, tree: Tree): Promise<void> {
    return this.#move(trees, tree, this.users.jobs > 0 && !this.discarded.aborted)
  }

  /**
   * Records that the files were stored as `stored`, and committed as `tree`. The two differ if an
   * upload was merged in. A failure here is left for the next call to meet.
   */
  async committed(trees: Trees, stored: Tree, tree: Tree): Promise<void> {
    this.base = stored
    await this.moveTo(trees, tree).catch(() => {})
  }

  /**
   * Marks every change that was not committed, for the next move to remove. A call's changes cannot
   * be told from those of a job beside it, so the job's go too.
   */
  discard(): void {
    this.checkout.markDirty()
    this.#discarding.abort(
      new ToolError('WORKSPACE_ERROR', 'All that was not committed was undone with another call.'),
    )
  }

  /** Discards the changes, and removes them now. */
  undo(trees: Trees): Promise<void> {
    this.discard()
    return this.#move(trees, this.base, false)
  }

  async wipeHome(): Promise<void> {
    await removeFolder(this.home)
    await mkdir(this.home, { recursive: true })
    this.homeSize = EMPTY
  }

  #move(trees: Trees, tree: Tree, keepsChanges: boolean): Promise<void> {
    return this.#moving.run('', async () => {
      if (keepsChanges) await this.checkout.update(trees, this.base, tree)
      else await this.checkout.restore(trees, tree)
      this.size = await trees.size(tree)
      this.base = tree
      if (!keepsChanges && this.discarded.aborted) this.#discarding = new AbortController()
    })
  }
}
