import { posix } from 'node:path'
import { DroverError } from '@drover/contracts/errors'
import type { FileEntry } from '@drover/contracts/files'
import { MB } from '@drover/contracts/limits'
import type { FileChange, OpenFile } from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import { notFound } from '../locate.ts'
import type { ObjectStore } from '../objects/object-store.ts'
import { sha256 } from '../sha256.ts'
import { changesIn, type Skip } from './changes.ts'
import { collect } from './collect.ts'
import { Editor } from './editor.ts'
import { checkSize, type Entry, idOf, pathIn, rootOf, sizeOf, toLatin1, toText } from './entries.ts'
import { Merge } from './merge.ts'
import { newPackCache, type PackCache, PackReader } from './pack-reader.ts'
import { PackWriter } from './pack-writer.ts'
import type { PackStore } from './packs.ts'
import { resolve } from './resolve.ts'
import type { Edit, Family, MergeRule, Roots, Tree, TreeSize, Upload } from './types.ts'

const FILE_TYPES = { file: 'file', folder: 'directory', link: 'symlink' } as const
const caches = new WeakMap<ObjectStore, PackCache>()
/** The folders that are being listed a page at a time, so that each is decoded and sorted once. */
const pagedFolders = new LRUCache<string, readonly FileEntry[]>({
  maxSize: 32 * MB,
  sizeCalculation: (entries) => entries.reduce((bytes, { path }) => bytes + 80 + path.length, 1),
  // What has been erased must not linger here.
  ttl: 30_000,
  ttlAutopurge: true,
})

function describe(path: string, { kind, size }: Entry): FileEntry {
  return { path: toText(path) || '.', type: FILE_TYPES[kind], size: kind === 'file' ? size : 0 }
}

function requireFile(path: string, { kind }: Entry): void {
  if (kind !== 'file') throw new DroverError('INVALID_REQUEST', `${path} is a directory`)
}

/** The trees of one family. It is cheap: make one for each request, with that request's signal. */
export class Trees {
  /** @internal */
  readonly packs: PackStore
  readonly #objects: ObjectStore
  readonly #reader: PackReader

  constructor(objects: ObjectStore, { tenant, family }: Family, signal: AbortSignal) {
    const prefix = `${tenant}/${family}/`
    const cache = caches.get(objects) ?? newPackCache()
    caches.set(objects, cache)
    this.packs = {
      tenant,
      prefix,
      signal,
      get: (pack) => objects.get(prefix + pack, signal),
      put: (pack, data) => objects.put(prefix + pack, data, signal),
    }
    this.#objects = objects
    this.#reader = new PackReader(this.packs, cache)
  }

  async size(tree: Tree): Promise<TreeSize> {
    return sizeOf(rootOf(tree))
  }

  /** Like `FileSystem.stat`. */
  async stat(tree: Tree, path: string): Promise<FileEntry> {
    const found = await this.#find(tree, path)
    return describe(found.path, found.entry)
  }

  /** Like `FileSystem.list`. */
  async list(
    tree: Tree,
    path: string,
    { after = '', limit = Infinity }: { after?: string; limit?: number } = {},
  ): Promise<FileEntry[]> {
    const found = await this.#find(tree, path)
    if (found.entry.kind !== 'folder')
      throw new DroverError('INVALID_REQUEST', `${path}: not a directory`)
    const key = `${this.packs.prefix}${found.entry.parts[0]?.hash}/${found.path}`
    const known = pagedFolders.get(key)
    const entries =
      known ??
      (await this.#reader.entries(found.entry, found.path))
        .map((entry) => describe(pathIn(found.path, entry.name), entry))
        .sort((a, b) => (a.path < b.path ? -1 : 1))
    const start = entries.findIndex((entry) => entry.path > after)
    if (start < 0) return []
    if (!known && start + limit < entries.length) pagedFolders.set(key, entries)
    return entries.slice(start, start + limit).map((entry) => ({ ...entry }))
  }

  /** Like `FileSystem.open`. It verifies the file's start, so most damage is reported at once. */
  async open(tree: Tree, path: string): Promise<OpenFile> {
    const found = await this.#find(tree, path)
    requireFile(path, found.entry)
    const rest = this.#reader.contents(found.entry, found.path)
    const first = await rest.next()
    async function* chunks(): AsyncGenerator<Uint8Array> {
      if (!first.done) yield first.value
      yield* rest
    }
    return {
      path: toText(found.path),
      size: found.entry.size,
      chunks: chunks(),
      close: async () => {},
    }
  }

  /** Like `FileSystem.write`. */
  async withFile(
    tree: Tree,
    path: string,
    data: Uint8Array | AsyncIterable<Uint8Array>,
    { expect, ...upload }: Upload & { expect?: string | null },
  ): Promise<{ tree: Tree; entry: FileEntry }> {
    if (path.endsWith('/')) throw new DroverError('INVALID_REQUEST', `${path} names a directory`)
    const root = rootOf(tree)
    const { path: at, entry: old } = await resolve(this.#reader, root, path)
    if (old) requireFile(path, old)
    if (old && !(old.mode & 0o222)) throw new DroverError('FORBIDDEN', `${path} is read-only`)
    if (
      expect !== undefined &&
      expect !== (old ? await sha256(this.#reader.contents(old, at)) : null)
    )
      throw new DroverError('CONFLICT', `${path} is not as it was when it was read`)
    let size = 0
    async function* counted(): AsyncGenerator<Uint8Array> {
      for await (const chunk of data instanceof Uint8Array ? [data] : data) {
        size += chunk.length
        checkSize({ files: 0, bytes: root.size - (old?.size ?? 0) + size }, upload.limit, root)
        yield chunk
      }
    }
    const to = { kind: 'file', mode: old?.mode ?? 0o644, data: counted() } as const
    const written = await this.edit(tree, [{ path: at, to }], upload)
    return { tree: written, entry: { path: toText(at), type: 'file', size } }
  }

  /** Removes a file, a link or a whole folder. It does not read that, so that may be damaged. */
  async without(tree: Tree, path: string, upload: Upload): Promise<Tree> {
    const name = toLatin1(posix.basename(path))
    if (['', '.', '..'].includes(name))
      throw new DroverError('INVALID_REQUEST', 'the path must end in the name of what to delete')
    const folder = await this.#find(tree, posix.dirname(path))
    const entries = await this.#reader.entries(folder.entry, folder.path)
    if (!entries.some((entry) => entry.name === name)) throw notFound(path)
    return this.edit(tree, [{ path: pathIn(folder.path, name), to: undefined }], upload)
  }

  /** Applies edits in order. */
  edit(tree: Tree, edits: Iterable<Edit> | AsyncIterable<Edit>, upload: Upload): Promise<Tree> {
    return this.#write(tree, upload, async (writer) => {
      const editor = new Editor(this.#reader, writer, rootOf(tree))
      for await (const { path, to } of edits) await editor.set(path, to)
      return editor.finish()
    })
  }

  /** The files and links that differ. It does not look into a folder that `skip` is true for. */
  changes(before: Tree, after: Tree, skip?: Skip): AsyncGenerator<FileChange> {
    return changesIn(this.#reader, '', [rootOf(before), rootOf(after)], skip)
  }

  /** Merges by path. Where both changed a path differently, `theirs` wins and it is a clash. */
  async merge(
    base: Tree,
    ours: Tree,
    theirs: Tree,
    upload: Upload,
    rule?: MergeRule,
  ): Promise<{ tree: Tree; clashes: string[] }> {
    let clashes: string[] = []
    const tree = await this.#write(theirs, upload, async (writer) => {
      const merge = new Merge(this.#reader, writer, rule)
      clashes = merge.clashes
      return (await merge.entry('', [base, ours, theirs].map(rootOf))) as Entry
    })
    return { tree, clashes }
  }

  /**
   * Deletes the packs that the roots do not need. With `scrub`, it also reads all the others, and
   * rewrites those that hold anything else. It is safe beside uploads and other collections.
   */
  collect(roots: () => Promise<Roots>, { scrub = false } = {}): Promise<void> {
    return collect(this.#objects, this.packs, roots, scrub)
  }

  async #find(tree: Tree, given: string): Promise<{ path: string; entry: Entry }> {
    const { path, entry } = await resolve(this.#reader, rootOf(tree), given)
    if (!entry) throw notFound(given)
    return { path, entry }
  }

  async #write(
    before: Tree,
    { draft, limit }: Upload,
    makeRoot: (writer: PackWriter) => Promise<Entry>,
  ): Promise<Tree> {
    await using writer = new PackWriter(this.packs, draft)
    const root = await makeRoot(writer)
    checkSize(sizeOf(root), limit, rootOf(before))
    await writer.finish()
    return idOf(root)
  }
}
