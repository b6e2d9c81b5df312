/** The id of a tree: a workspace's files at one moment. Undefined is the empty tree. */
export type Tree = string | undefined

/** A workspace with its forks and copies. Their trees share objects, under `tenant/family/`. */
export interface Family {
  tenant: string
  family: string
}

/** The size of a tree, or the most that it may hold. */
export interface TreeSize {
  /** The sum of the files' lengths. */
  bytes: number
  /** How many files, folders and links there are. */
  files: number
}

/** Options of an operation that makes a tree. */
export interface Upload {
  /** The id that the store issued for this upload. Letters, digits, "_" and "-". */
  draft: string
  /** A tree that grows past this fails with TOO_LARGE. One that is past it already may shrink. */
  limit?: TreeSize
}

/** Sets or removes one entry. Missing folders are created, and no link is followed. */
export interface Edit {
  /** The path's bytes, as Latin-1, since not every name is UTF-8. */
  path: string
  /** Undefined removes the entry. A folder that exists keeps its contents. */
  to: NewEntry | undefined
}

/** An entry to add to a tree. `modified` is in ms since 1970, and defaults to now. */
export type NewEntry = { mode: number; modified?: number } & (
  | { kind: 'file'; data: Uint8Array | AsyncIterable<Uint8Array> }
  | { kind: 'link'; target: Uint8Array }
  | { kind: 'folder' }
)

/**
 * Overrides a merge, for an entry of a folder that both sides changed. `both` keeps all that either
 * side has under it, with no clashes.
 */
export type MergeRule = (path: string) => Promise<'ours' | 'theirs' | 'both' | undefined>

/** What collection must keep. Read both from one snapshot of the database. */
export interface Roots {
  /** Every tree that is recorded for the family, and the base of every live draft. */
  trees: Iterable<Tree>
  /** The drafts that can still commit. */
  drafts: Iterable<string>
}

/** The part of a user's directory to store. */
export interface Selection {
  /** Files, with paths as Latin-1. Links in their folders are stored too, unless `hidden`. */
  files: readonly string[]
  hidden: readonly string[]
}

/** Options of `Checkout.store`. */
export interface StoreOptions extends Upload {
  /** The committed tree that the files started from. The new tree refers to its objects. */
  base: Tree
  /** If only these paths can have changed, no others are checked. They must hold no links. */
  changed?: readonly string[]
  /** Set it for a user's directory. What cannot be read there is left out. */
  only?: Selection
  /** Set it while a process may still be writing. Recent files are then read again next time. */
  busy?: boolean
}
