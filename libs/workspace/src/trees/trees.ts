import type { FileEntry } from '@drover/contracts/files'
import type { FileChange, OpenFile } from '@drover/plugin'
import type { ObjectStore } from '../objects/object-store.ts'
import type { Edit, Family, Roots, Tree, TreeSize, Upload } from './types.ts'

/** The trees of one family. It is cheap: make one for each request, with that request's signal. */
export declare class Trees {
  constructor(objects: ObjectStore, family: Family, signal: AbortSignal)
  size(tree: Tree): Promise<TreeSize>
  stat(tree: Tree, path: string): Promise<FileEntry>
  list(tree: Tree, path: string, page?: { after?: string; limit?: number }): Promise<FileEntry[]>
  open(tree: Tree, path: string): Promise<OpenFile>
  /** Like `FileSystem.write`. */
  withFile(
    tree: Tree,
    path: string,
    data: Uint8Array | AsyncIterable<Uint8Array>,
    options: Upload & { expect?: string | null },
  ): Promise<{ tree: Tree; entry: FileEntry }>
  /** Applies edits in order. */
  edit(tree: Tree, edits: Iterable<Edit> | AsyncIterable<Edit>, upload: Upload): Promise<Tree>
  /** The files and links that differ. It does not look into a folder that `skip` is true for. */
  changes(
    before: Tree,
    after: Tree,
    skip?: (path: string, isFolder: boolean) => boolean | Promise<boolean>,
  ): AsyncGenerator<FileChange>
  /** Merges by path. Where both changed a path differently, `theirs` wins and it is a clash. */
  merge(
    base: Tree,
    ours: Tree,
    theirs: Tree,
    upload: Upload,
  ): Promise<{ tree: Tree; clashes: string[] }>
  /** Deletes what the roots do not need. `roots` is called after the objects have been listed. */
  collect(roots: () => Promise<Roots>): Promise<void>
}
