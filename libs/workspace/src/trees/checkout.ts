import { closeSync, fstatSync, lstatSync, openSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { DroverError } from '@drover/contracts/errors'
import { FOLDER_FLAGS } from '../folder.ts'
import type { Operation, Place } from './disk/operations.ts'
import { onThread, startThread } from './disk/thread.ts'
import { rootOf, sizeOf } from './entries.ts'
import type { PackStore } from './packs.ts'
import type { Trees } from './trees.ts'
import type { StoreOptions, Tree, TreeSize } from './types.ts'

/** For the operations that need no objects, and are never stopped. */
const NO_PACKS: PackStore = {
  tenant: '',
  prefix: '',
  get signal() {
    return new AbortController().signal
  },
  get: async () => undefined,
  put: async () => {},
}

let checkouts = 0

/**
 * A folder that holds a copy of a tree. Keep one instance for each folder: it remembers what the
 * folder holds, in memory. A new instance trusts nothing. Its operations run one at a time, and any
 * of them may be called again after a failure.
 */
export class Checkout {
  readonly root: string
  readonly #place: Place
  #tree: Tree
  #isClean = false
  #dirtyMarks = 0
  /** The folder that `restore` filled. While it is open, no other folder can get its inode. */
  #fd: number | undefined
  #queue: Promise<unknown> = Promise.resolve()

  /**
   * The index is saved in `indexFile` on `close`, and when memory is short. Without one, the next
   * operation after that reads every file again. Its folder must exist.
   */
  constructor(root: string, { indexFile }: { indexFile?: string } = {}) {
    this.root = root
    this.#place = { id: ++checkouts, root, indexFile }
    startThread()
  }

  /** The size of the tree that was last restored or stored. */
  get size(): TreeSize {
    return sizeOf(rootOf(this.#tree))
  }

  /** True if the folder is known to hold exactly this tree. */
  holds(tree: Tree): boolean {
    return this.#isClean && this.#tree === tree && this.#isInPlace()
  }

  /** Call it before anything else changes the folder. */
  markDirty(): void {
    this.#isClean = false
    this.#dirtyMarks++
  }

  /** Makes the folder hold exactly `tree`, whatever it holds now. Free if it `holds` it. */
  restore(trees: Trees, tree: Tree): Promise<void> {
    return this.#inTurn(async () => {
      if (this.holds(tree)) return
      this.#letGo()
      await mkdir(this.root, { recursive: true })
      this.#fd = openSync(this.root, FOLDER_FLAGS)
      await this.#perform({ name: 'restore', place: this.#place, tree }, trees, true)
    })
  }

  /** Writes only what differs between two trees, so that a running job's other changes stay. */
  update(trees: Trees, from: Tree, to: Tree): Promise<void> {
    return this.#inTurn(async () => {
      await this.#perform({ name: 'update', place: this.#place, from, to }, trees, false)
    })
  }

  /** Uploads what differs from `base`, and returns the new tree: `base` if nothing changed. */
  store(trees: Trees, options: StoreOptions): Promise<Tree> {
    const isExact = !options.busy && !options.only
    return this.#inTurn(() =>
      this.#perform({ name: 'store', place: this.#place, options }, trees, isExact),
    )
  }

  /** Deletes the folder, however deep or unreadable it is, and the saved index. */
  remove(): Promise<void> {
    return this.#end('remove')
  }

  /** Frees the memory, and leaves the folder alone. */
  close(): Promise<void> {
    return this.#end('close')
  }

  async #perform(operation: Operation, { packs }: Trees, isExact: boolean): Promise<Tree> {
    this.markDirty()
    const marks = this.#dirtyMarks
    this.#requireInPlace()
    const tree = await onThread(operation, packs)
    // A disk that is wiped meanwhile must not pass for a command that deleted the files.
    this.#requireInPlace()
    this.#tree = tree
    this.#isClean = isExact && marks === this.#dirtyMarks
    return tree
  }

  #end(name: 'remove' | 'close'): Promise<void> {
    return this.#inTurn(async () => {
      this.#letGo()
      this.#tree = undefined
      await onThread({ name, place: this.#place }, NO_PACKS)
    })
  }

  #inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(task)
    this.#queue = result.catch(() => {})
    return result
  }

  #letGo(): void {
    if (this.#fd !== undefined) closeSync(this.#fd)
    this.#fd = undefined
    this.#isClean = false
  }

  #isInPlace(): boolean {
    const now = lstatSync(this.root, { throwIfNoEntry: false })
    return !!now && (this.#fd === undefined || now.ino === fstatSync(this.#fd).ino)
  }

  #requireInPlace(): void {
    if (!this.#isInPlace())
      throw new DroverError('CONFLICT', "the worker's copy of the workspace was deleted")
  }
}
