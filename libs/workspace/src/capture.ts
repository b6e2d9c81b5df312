import { execFile } from 'node:child_process'
import type { BigIntStats } from 'node:fs'
import { lstat, readdir, readlink } from 'node:fs/promises'
import { DroverError } from '@drover/contracts/errors'
import type { WorkspaceRef } from '@drover/plugin'
import { Folder, ignore } from './folder.ts'
import { isHidden } from './locate.ts'
import type { Node, Objects } from './objects.ts'
import { visibleFiles } from './ripgrep.ts'

/** The largest workspace that gets a snapshot. */
export interface SnapshotLimit {
  files: number
  megabytes: number
}

/** How many files are read concurrently. */
const BATCH = 32
const MAX_DEPTH = 128
/**
 * File timestamps are coarse: a file changed this recently could change again and keep its ctime.
 */
const SETTLED_MS = 2000
/** Entries that are removed, replaced or made unreadable during the walk are left out. */
const VANISHED = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EINVAL', 'EACCES', 'ENXIO']

function tooLarge(what: string): DroverError {
  return new DroverError(
    'TOO_LARGE',
    `the workspace has more than ${what}, the limit for a snapshot`,
  )
}

/**
 * The files of a user's directory that git would track, and their folders. Paths are Latin-1, like
 * the names of nodes.
 */
async function tracked(workspace: WorkspaceRef, { files }: SnapshotLimit): Promise<Set<string>> {
  const options = { cwd: workspace.root, encoding: 'latin1' as const, maxBuffer: files * 200 }
  const listing = await new Promise<string>((resolve, reject) =>
    execFile('rg', ['--files', ...visibleFiles(workspace, '.')], options, (error, stdout) => {
      // A non-zero exit code only means that there are no files, or that one was unreadable.
      if (!error || typeof error.code === 'number') resolve(stdout)
      else
        reject(
          error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER' ? tooLarge(`${files} files`) : error,
        )
    }),
  )
  const paths = new Set(listing.split('\0'))
  if (paths.size > files) throw tooLarge(`${files} files`)
  for (const path of paths) if (path.includes('/')) paths.add(path.slice(0, path.lastIndexOf('/')))
  return paths
}

/** One walk of a workspace. Without `objects` it only checks the limits. */
class Capture {
  readonly #limit: SnapshotLimit
  readonly #wanted: (path: string, stats: BigIntStats) => boolean
  readonly #objects: Objects | undefined
  #files = 0
  #bytes = 0

  constructor(
    limit: SnapshotLimit,
    wanted: (path: string, stats: BigIntStats) => boolean,
    objects?: Objects,
  ) {
    this.#limit = limit
    this.#wanted = wanted
    this.#objects = objects
  }

  async folder(folder: Folder, prefix: string, earlierId: string | undefined): Promise<string> {
    if (prefix.split('/').length > MAX_DEPTH) throw tooLarge(`${MAX_DEPTH} levels of folders`)
    const earlier = await this.#objects?.nodes(earlierId)
    const names = (await readdir(folder.path, 'latin1').catch(ignore(...VANISHED)))?.sort() ?? []
    const nodes: Node[] = []
    for (let start = 0; start < names.length; start += BATCH) {
      const batch = names.slice(start, start + BATCH)
      // The folder must stay open until every read has ended, even if one has failed.
      const found = await Promise.allSettled(
        batch.map((name) => this.#node(folder, prefix, name, earlier?.get(name))),
      )
      for (const result of found) {
        const node =
          result.status === 'fulfilled' ? result.value : ignore(...VANISHED)(result.reason)
        if (node?.kind === 'folder') {
          await using child = await folder
            .enter(Buffer.from(node.name, 'latin1'))
            .catch(ignore(...VANISHED))
          const before = earlier?.get(node.name)
          if (!child) continue
          node.id = await this.folder(
            child,
            `${prefix}${node.name}/`,
            before?.kind === 'folder' ? before.id : undefined,
          )
        }
        if (node) nodes.push(node)
      }
    }
    return this.#objects?.put(JSON.stringify(nodes)) ?? ''
  }

  async #node(
    folder: Folder,
    prefix: string,
    name: string,
    earlier: Node | undefined,
  ): Promise<Node | undefined> {
    const bytes = Buffer.from(name, 'latin1')
    const stats = await lstat(folder.at(bytes), { bigint: true })
    if (!this.#wanted(prefix + name, stats)) return undefined
    const [mode, size] = [Number(stats.mode) & 0o777, Number(stats.size)]
    if (++this.#files > this.#limit.files) throw tooLarge(`${this.#limit.files} files`)
    if (stats.isDirectory()) return { name, kind: 'folder', mode, id: '', size: 0 }
    this.#bytes += size
    if (this.#bytes > this.#limit.megabytes * 2 ** 20) throw tooLarge(`${this.#limit.megabytes} MB`)
    if (!this.#objects) return undefined
    if (stats.isSymbolicLink())
      return {
        name,
        kind: 'link',
        mode,
        id: await this.#objects.put(await readlink(folder.at(bytes), 'buffer')),
        size,
      }
    if (!stats.isFile()) return undefined
    const stamp = `${stats.ino} ${size} ${stats.ctimeNs}`
    if (earlier?.stamp === stamp) return earlier
    const settled = Number(stats.ctimeMs) < Date.now() - SETTLED_MS
    await using file = await folder.read(bytes)
    if (!(await file.stat()).isFile()) return undefined
    const id = await this.#objects.putFile(file, size)
    return {
      name,
      kind: 'file',
      mode,
      id,
      size,
      modified: Number(stats.mtimeMs),
      stamp: settled ? stamp : undefined,
    }
  }
}

/**
 * Stores a snapshot of the workspace and returns its id. It reads only the files that changed since
 * snapshot `earlier`.
 */
export async function capture(
  workspace: WorkspaceRef,
  objects: Objects,
  earlier: string | undefined,
  limit: SnapshotLimit,
): Promise<string> {
  await using root = await Folder.open(workspace.root).catch(ignore('ENOENT'))
  if (!root || isHidden(workspace, '.')) return await objects.put('[]')
  const paths = workspace.host ? await tracked(workspace, limit) : undefined
  const wanted = (path: string, stats: BigIntStats): boolean =>
    !paths || paths.has(path) || (stats.isSymbolicLink() && !isHidden(workspace, path))
  // The first snapshot copies everything, so check the limits before copying.
  if (!earlier) await new Capture(limit, wanted).folder(root, '', undefined)
  return await new Capture(limit, wanted, objects).folder(root, '', earlier)
}
