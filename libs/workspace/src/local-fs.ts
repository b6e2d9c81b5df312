import { randomUUID } from 'node:crypto'
import { existsSync, type Stats } from 'node:fs'
import { chmod, lstat, open, readdir, rename, rmdir, unlink, writeFile } from 'node:fs/promises'
import { posix } from 'node:path'
import { getSystemErrorMessage } from 'node:util'
import { DroverError } from '@drover/contracts/errors'
import type { FileEntry } from '@drover/contracts/files'
import {
  type Context,
  FairSemaphore,
  type FileSystem,
  type OpenFile,
  type WorkspaceRef,
  type WriteOptions,
} from '@drover/plugin'
import { CommittedFileSystem } from './committed-fs.ts'
import { errnoOf, Folder, ignore } from './folder.ts'
import { isHidden, type Location, locate, notFound } from './locate.ts'
import { sha256 } from './sha256.ts'

function entryOf(path: string, stats: Stats): FileEntry {
  if (stats.isFile()) return { path, type: 'file', size: stats.size }
  return {
    path,
    type: stats.isDirectory() ? 'directory' : stats.isSymbolicLink() ? 'symlink' : 'other',
    size: 0,
  }
}

function requireFile(path: string, stats: Stats): void {
  if (!stats.isFile())
    throw new DroverError(
      'INVALID_REQUEST',
      `${path} is ${stats.isDirectory() ? 'a directory' : 'not a regular file'}`,
    )
}

/**
 * Turns system errors into DroverErrors. Their own messages contain this machine's paths, which
 * callers must not see.
 */
async function withFileErrors<T>(path: string, task: () => Promise<T>): Promise<T> {
  try {
    return await task()
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException
    if (errno === undefined) throw error
    if (errnoOf(error) === 'ENOENT') throw notFound(path)
    const code = ['EACCES', 'EPERM', 'EROFS'].includes(errnoOf(error) ?? '')
      ? 'FORBIDDEN'
      : 'INVALID_REQUEST'
    const full = ['ENOSPC', 'EDQUOT'].includes(errnoOf(error) ?? '')
    throw new DroverError(
      full ? 'QUOTA_EXCEEDED' : code,
      `${path}: ${getSystemErrorMessage(errno)}`,
      { cause: error },
    )
  }
}

async function openAt({ folder, name, path }: Location): Promise<OpenFile> {
  const handle = await folder.read(name)
  try {
    const stats = await handle.stat()
    requireFile(path, stats)
    const { size } = stats
    async function* chunks(): AsyncGenerator<Uint8Array> {
      await using file = handle
      // Read only the size that was reported, even if the file grows.
      if (size === 0) return
      const stream = file.createReadStream({
        end: size - 1,
        autoClose: false,
        highWaterMark: 256 * 1024,
      })
      yield* stream
      if (stream.bytesRead < size)
        throw new DroverError('CONFLICT', `${path} was cut short while it was being read`)
    }
    return { path, size, chunks: chunks(), close: () => handle.close() }
  } catch (error) {
    await handle.close()
    throw error
  }
}

async function versionAt(location: Location): Promise<string | null> {
  const file = await openAt(location).catch(ignore('ENOENT'))
  return file ? sha256(file.chunks) : null
}

/**
 * Unlike `rm`, this never follows a link that appears meanwhile, and it also deletes read-only
 * folders.
 */
async function removeTree(parent: Folder, name: string | Buffer): Promise<void> {
  const stats = await lstat(parent.at(name)).catch(ignore('ENOENT'))
  if (!stats?.isDirectory()) return unlink(parent.at(name)).catch(ignore('ENOENT'))
  await using folder = await parent.enter(name)
  if ((stats.mode & 0o700) !== 0o700) await chmod(folder.path, 0o700)
  for (const child of await readdir(folder.path, 'buffer')) await removeTree(folder, child)
  await rmdir(parent.at(name))
}

/** Works on a folder of this machine: a worker's checkout, or a user's directory. */
export class LocalFileSystem implements FileSystem {
  /** One at a time for each workspace, so that a file cannot change between its check and rename. */
  readonly #renames = new FairSemaphore(Infinity, { perTenant: 1 })

  async stat(workspace: WorkspaceRef, path: string): Promise<FileEntry> {
    if (isUnusedRoot(workspace, path)) return { path: '.', type: 'directory', size: 0 }
    return this.#at(workspace, path, async ({ path: resolved }, stats) => entryOf(resolved, stats))
  }

  async list(
    workspace: WorkspaceRef,
    path: string,
    { after = '', limit }: { after?: string; limit?: number } = {},
  ): Promise<FileEntry[]> {
    if (isUnusedRoot(workspace, path)) return []
    return this.#at(workspace, path, async (location) => {
      await using folder = await location.folder.enter(location.name)
      const page = (await readdir(folder.path, 'buffer'))
        .map((name) => ({ name, path: posix.join(location.path, name.toString()) }))
        .filter((entry) => entry.path > after && !isHidden(workspace, entry.path))
        .sort((a, b) => (a.path < b.path ? -1 : 1))
        .slice(0, limit)
      const entries = page.map(async (entry) => {
        const stats = await lstat(folder.at(entry.name)).catch(ignore('ENOENT'))
        return stats ? entryOf(entry.path, stats) : []
      })
      return (await Promise.all(entries)).flat()
    })
  }

  open(workspace: WorkspaceRef, path: string): Promise<OpenFile> {
    return this.#at(workspace, path, (location, stats) => {
      // Even opening a device can have an effect.
      requireFile(path, stats)
      return openAt(location)
    })
  }

  write(
    workspace: WorkspaceRef,
    path: string,
    data: Uint8Array | AsyncIterable<Uint8Array>,
    { expect, signal }: WriteOptions = {},
  ): Promise<FileEntry> {
    return withFileErrors(path, async () => {
      if (path.endsWith('/')) throw new DroverError('INVALID_REQUEST', `${path} names a directory`)
      await using location = await locate(workspace, path, 'write')
      const { folder, name, stats } = location
      if (stats) requireFile(path, stats)
      if (stats && !(stats.mode & 0o222)) throw new DroverError('FORBIDDEN', `${path} is read-only`)
      const draft = folder.at(`.drover-${randomUUID()}.tmp`)
      try {
        await using file = await open(draft, 'wx', stats ? 0o600 : 0o666)
        await writeFile(file, data, { signal })
        if (stats) await file.chown(stats.uid, stats.gid).catch(ignore('EPERM', 'EINVAL'))
        if (stats) await file.chmod(stats.mode & 0o777)
        const [{ size }] = await Promise.all([file.stat(), file.sync()])
        await this.#renames.run(workspace.key, async () => {
          signal?.throwIfAborted()
          if (expect !== undefined && expect !== (await versionAt(location)))
            throw new DroverError('CONFLICT', `${path} is not as it was when it was read`)
          await rename(draft, folder.at(name))
        })
        return { path: location.path, type: 'file', size }
      } catch (error) {
        await unlink(draft).catch(ignore('ENOENT'))
        throw error
      }
    })
  }

  async remove(workspace: WorkspaceRef, names?: readonly string[]): Promise<void> {
    if (workspace.host)
      throw new DroverError('FORBIDDEN', "Drover deletes nothing in a user's directory")
    await using parent = await Folder.open(names ? workspace.root : workspace.state).catch(
      ignore('ENOENT'),
    )
    if (parent)
      for (const name of names ?? [posix.basename(workspace.root)]) await removeTree(parent, name)
  }

  #at<T>(
    workspace: WorkspaceRef,
    path: string,
    use: (location: Location, stats: Stats) => Promise<T>,
  ): Promise<T> {
    return withFileErrors(path, async () => {
      await using location = await locate(workspace, path, 'read')
      if (!location.stats) throw notFound(path)
      return await use(location, location.stats)
    })
  }
}

/**
 * True for the root of a workspace that does not exist yet. It is created by its first change, and
 * reads as empty until then.
 */
function isUnusedRoot({ root, mount, host }: WorkspaceRef, path: string): boolean {
  return !host && posix.resolve(mount, path) === mount && !existsSync(root)
}

/**
 * The built-in `fs`. A tool call works on its worker's checkout, and a user's directory is used in
 * place. Everything else goes to the workspace's committed tree.
 */
export class BuiltInFileSystem implements FileSystem {
  readonly local = new LocalFileSystem()
  readonly committed: CommittedFileSystem

  constructor(committed: CommittedFileSystem) {
    this.committed = committed
  }

  stat: FileSystem['stat'] = (workspace, path) => this.#for(workspace).stat(workspace, path)
  list: FileSystem['list'] = (workspace, ...rest) => this.#for(workspace).list(workspace, ...rest)
  open: FileSystem['open'] = (workspace, path) => this.#for(workspace).open(workspace, path)
  write: FileSystem['write'] = (workspace, ...rest) =>
    this.#for(workspace).write(workspace, ...rest)
  remove: FileSystem['remove'] = (workspace, names) => this.#for(workspace).remove(workspace, names)

  async freeze(workspace: WorkspaceRef): Promise<WorkspaceRef> {
    return this.#for(workspace).freeze?.(workspace) ?? workspace
  }

  #for({ host, checkout }: WorkspaceRef): FileSystem {
    return host || checkout ? this.local : this.committed
  }
}

/** The services that the `fs` row needs. */
export const inject = ['workspaces', 'store', 'objects']

/** The `fs` row. It provides `ctx.fs`. */
export function apply(ctx: Context): void {
  ctx.provide('fs', new BuiltInFileSystem(new CommittedFileSystem(ctx)))
}
