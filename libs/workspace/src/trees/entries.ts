/**
 * How a tree is stored. A folder is a listing of its entries. Listings and the contents of files are
 * stored as parts of packs. An entry says where its parts are, so there is no index to look in.
 */
import { hash } from 'node:crypto'
import { DroverError } from '@drover/contracts/errors'
import type { Tree, TreeSize } from './types.ts'

/** How deep folders may be nested. */
export const MAX_DEPTH = 256

/** A range of a pack's uncompressed bytes. */
export interface Part {
  pack: string
  offset: number
  size: number
  hash: string
}

/** A file, folder or link in a tree. */
export interface Entry {
  /** The name's bytes, as Latin-1, since not every name is UTF-8. */
  name: string
  kind: 'file' | 'folder' | 'link'
  /** The permission bits, up to 0o777. */
  mode: number
  /** The modification time, in microseconds since 1970. */
  mtime: number
  /** A file's length, or the sum of those of all files in a folder. */
  size: number
  /** How many entries a folder holds, at any depth. */
  count: number
  /** A link's target, as Latin-1. */
  target: string
  /** A file's contents in order, or a folder's listing. An empty one has no parts. */
  parts: Part[]
}

type PartRow = [pack: number, offset: number, size: number, hash: string]
type Row = [string, number, number, number, number, number, string, ...PartRow[]]
const TREE_ID = /^([\w-]+\.[\w-]+):(\d+):(\d+):([\w-]{43}):(\d+):(\d+)$/
const KINDS = ['file', 'folder', 'link'] as const

export function hashOf(content: Uint8Array): string {
  return hash('sha256', content, 'base64url')
}

/** An entry with no content yet. */
export function newEntry(name: string, kind: Entry['kind'], mode: number, mtime: number): Entry {
  return { name, kind, mode: mode & 0o777, mtime, size: 0, count: 0, target: '', parts: [] }
}

/** A listing is JSON: the names of the packs that it refers to, then a row for each entry. */
export function encodeListing(entries: readonly Entry[]): Buffer {
  const packs = new Map<string, number>()
  const rowOf = ({ pack, offset, size, hash }: Part): PartRow => {
    if (!packs.has(pack)) packs.set(pack, packs.size)
    return [packs.get(pack) as number, offset, size, hash]
  }
  const rows = entries.map(({ name, kind, mode, mtime, size, count, target, parts }): Row => {
    return [name, KINDS.indexOf(kind), mode, mtime, size, count, target, ...parts.map(rowOf)]
  })
  return Buffer.from(JSON.stringify([[...packs.keys()], rows]), 'latin1')
}

export function decodeListing(listing: Buffer): Entry[] {
  const [packs, rows]: [string[], Row[]] = JSON.parse(listing.toString('latin1'))
  return rows.map(([name, kind, mode, mtime, size, count, target, ...parts]) => ({
    name,
    kind: KINDS[kind] as Entry['kind'],
    mode,
    mtime,
    size,
    count,
    target,
    parts: parts.map(([pack, offset, size, hash]) => {
      return { pack: packs[pack] as string, offset, size, hash }
    }),
  }))
}

/** A tree's id is the address of its root's listing, and its size. */
export function idOf({ parts: [part], size, count }: Entry): Tree {
  return part && [part.pack, part.offset, part.size, part.hash, size, count].join(':')
}

/** False for the id of anything else, such as a provider's snapshot. */
export function isTree(id: string): boolean {
  return TREE_ID.test(id)
}

/** The root folder of a tree. It has no name, mode or time of its own. */
export function rootOf(tree: Tree): Entry {
  const root = newEntry('', 'folder', 0o755, 0)
  if (!tree) return root
  const [, pack, offset, length, hash, size, count] = TREE_ID.exec(tree) ?? []
  if (!pack || !hash) throw new DroverError('INVALID_REQUEST', `"${tree}" is not the id of a tree`)
  const part = { pack, offset: Number(offset), size: Number(length), hash }
  return { ...root, size: Number(size), count: Number(count), parts: [part] }
}

export function sizeOf({ size, count }: Entry): TreeSize {
  return { bytes: size, files: count }
}

/** Throws TOO_LARGE if a tree has grown past the limit. One that was past it already may shrink. */
export function checkSize(size: TreeSize, limit: TreeSize | undefined, before: Entry): void {
  if (!limit) return
  if (size.files > Math.max(limit.files, before.count)) throw tooLarge(`${limit.files} files`)
  if (size.bytes > Math.max(limit.bytes, before.size))
    throw tooLarge(`${Number((limit.bytes / 2 ** 20).toFixed(3))} MB`)
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw tooLarge(`${MAX_DEPTH} levels of folders`)
}

function tooLarge(limit: string): DroverError {
  return new DroverError('TOO_LARGE', `the workspace would pass its limit of ${limit}`)
}

/**
 * Whether two entries have the same kind, mode and content. For folders it may be false although
 * they hold the same, since a listing also says where its contents are stored.
 */
export function isEquivalent(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b
  return a.kind === b.kind && a.mode === b.mode && a.target === b.target && hasSameParts(a, b)
}

/** Like `isEquivalent`, and the times are equal too. */
export function isIdentical(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.mtime === b?.mtime && isEquivalent(a, b)
}

export function hasSameParts(a: Entry, b: Entry): boolean {
  return (
    a.parts.length === b.parts.length &&
    a.parts.every(({ hash }, index) => hash === b.parts[index]?.hash)
  )
}

export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1
}

/** Joins Latin-1 paths. The root's path is "". */
export function pathIn(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name
}

export function toLatin1(text: string): string {
  return Buffer.from(text).toString('latin1')
}

export function toText(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString()
}
