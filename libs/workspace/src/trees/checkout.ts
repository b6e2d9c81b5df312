import type { Trees } from './trees.ts'
import type { StoreOptions, Tree } from './types.ts'

/**
 * A folder that holds a copy of a tree. Keep one instance for each folder: it remembers what the
 * folder holds, in memory. A new instance trusts nothing. Its operations run one at a time.
 */
export declare class Checkout {
  readonly root: string
  constructor(root: string)
  /** True if the folder is known to hold exactly this tree. */
  holds(tree: Tree): boolean
  /** Call it before anything else changes the folder. */
  markDirty(): void
  /** Makes the folder hold exactly `tree`, whatever it holds now. Free if it `holds` it. */
  restore(trees: Trees, tree: Tree): Promise<void>
  /** Writes only what differs between two trees, so that a running job's other changes stay. */
  update(trees: Trees, from: Tree, to: Tree): Promise<void>
  /** Uploads what differs from `base`, and returns the new tree: `base` if nothing changed. */
  store(trees: Trees, options: StoreOptions): Promise<Tree>
  /** Deletes the folder, however deep or unreadable it is. */
  remove(): Promise<void>
  /** Frees the memory, and leaves the folder alone. */
  close(): void
}
