import {
  chmod,
  constants,
  copyFile,
  link,
  mkdir,
  readdir,
  readFile,
  rm,
  symlink,
  utimes,
} from 'node:fs/promises'
import { join } from 'node:path'
import type { FileChange, FileVersion, Snapshots, WorkspaceRef } from '@drover/plugin'
import { capture, type SnapshotLimit } from './capture.ts'
import { ignore } from './folder.ts'
import { type Node, Objects } from './objects.ts'
import { writeState } from './workspaces.ts'

/** Writes a snapshot into a folder that nothing else uses yet. */
async function restore(objects: Objects, id: string, folder: Buffer): Promise<void> {
  await mkdir(folder, { recursive: true })
  for (const node of (await objects.nodes(id)).values()) {
    const path = Buffer.concat([folder, Buffer.from(`/${node.name}`, 'latin1')])
    if (node.kind === 'link') {
      await symlink(await objects.read(node.id), path)
      continue
    }
    if (node.kind === 'folder') await restore(objects, node.id, path)
    else
      await copyFile(
        objects.pathOf(node.id),
        path,
        constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL,
      )
    // Build tools depend on modification times.
    if (node.modified !== undefined) await utimes(path, new Date(), new Date(node.modified))
    await chmod(path, node.mode)
  }
}

async function* compare(
  objects: Objects,
  prefix: string,
  before?: string,
  after?: string,
): AsyncGenerator<FileChange> {
  if (before === after) return
  const [old, now] = await Promise.all([objects.nodes(before), objects.nodes(after)])
  const folderOf = (node?: Node): string | undefined =>
    node?.kind === 'folder' ? node.id : undefined
  const fileOf = (node?: Node): (FileVersion & { id: string }) | undefined => {
    if (!node || node.kind === 'folder') return undefined
    const mode = node.kind === 'link' ? '120000' : node.mode & 0o100 ? '100755' : '100644'
    return { id: node.id, mode, size: node.size, read: () => objects.read(node.id) }
  }
  for (const name of [...new Set([...old.keys(), ...now.keys()])].sort()) {
    const path = prefix + Buffer.from(name, 'latin1').toString()
    const [was, is] = [fileOf(old.get(name)), fileOf(now.get(name))]
    if (was?.id !== is?.id || was?.mode !== is?.mode) yield { path, before: was, after: is }
    yield* compare(objects, `${path}/`, folderOf(old.get(name)), folderOf(now.get(name)))
  }
}

/**
 * Stores snapshots beside the workspace, never in it. Unlike git commits, they include nested
 * repositories and ignored files.
 */
export class LocalSnapshots implements Snapshots {
  readonly #limits: Record<'volume' | 'host', SnapshotLimit>

  constructor(limits: Record<'volume' | 'host', SnapshotLimit>) {
    this.#limits = limits
  }

  async take(workspace: WorkspaceRef): Promise<string> {
    const latest = join(workspace.state, 'latest')
    const earlier = await readFile(latest, 'utf8').catch(ignore('ENOENT'))
    const id = await capture(
      workspace,
      new Objects(workspace),
      earlier,
      this.#limits[workspace.host ? 'host' : 'volume'],
    )
    if (id !== earlier) await writeState(latest, id)
    return id
  }

  async fork(
    from: WorkspaceRef,
    to: WorkspaceRef,
    id: string,
    others: readonly string[],
  ): Promise<void> {
    const [source, target] = [new Objects(from), new Objects(to)]
    await target.make()
    // Hard links take no space, and survive the deletion of the source.
    for (const object of await source.reachable([id, ...others])) {
      const paths = [source.pathOf(object), target.pathOf(object)] as const
      await link(...paths).catch(() => copyFile(...paths))
    }
    await restore(target, id, Buffer.from(to.root))
  }

  changes(workspace: WorkspaceRef, before: string, after: string): AsyncIterable<FileChange> {
    return compare(new Objects(workspace), '', before, after)
  }

  async keep(workspace: WorkspaceRef, ids: readonly string[]): Promise<void> {
    const objects = new Objects(workspace)
    const needed = await objects.reachable(ids)
    await rm(join(workspace.state, 'latest'), { force: true })
    for (const id of (await readdir(objects.folder).catch(ignore('ENOENT'))) ?? [])
      if (!needed.has(id)) await rm(objects.pathOf(id))
  }
}
