/** Reads one workspace of format 1. */
import { existsSync } from 'node:fs'
import { lstat, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '@drover/contracts/errors'
import type { OldWorkspace, OldWorkspaceRequest } from '@drover/contracts/format-1'
import type { FairSemaphore, FileSystem, WorkspaceRef } from '@drover/plugin'
import { ignore } from '@drover/workspace/folder'
import { BuiltInFileSystem } from '@drover/workspace/local-fs'
import { withLock, withSnapshotLock } from '@drover/workspace/lock'
import { preparingFile } from '@drover/workspace/preparing'
import { Checkout, type ObjectStore, type Tree, Trees } from '@drover/workspace/trees'
import { unrecorded } from '@drover/workspace/unrecorded'
import { WORKSPACE_MOUNT } from '@drover/workspace/workspaces'
import { readMarks, SnapshotConverter } from './snapshots.ts'

interface Reader {
  /** The old volume. */
  folder: string
  fs: FileSystem
  objects: ObjectStore
  readings: FairSemaphore
  signal: AbortSignal
}

type Found = Omit<OldWorkspace, 'prepared'>

/** Format 1 wrote a file under such a name, and then renamed it. */
const UNFINISHED_WRITE = /(^|\/)\.drover-[0-9a-f-]{36}\.tmp$/
/** An unfinished write that has not grown for this long was left by a process that died. */
const ABANDONED_AFTER_MS = 300_000

/**
 * Takes the locks of format 1, in its order. So it waits for an old worker's `setup`, or its command
 * in a shared workspace.
 */
export function readOldWorkspace(
  reader: Reader,
  request: OldWorkspaceRequest,
): Promise<OldWorkspace> {
  const { folder, fs, readings, signal } = reader
  const { tenant, key } = request
  const state = join(folder, key)
  const root = join(state, 'files')
  const workspace = { key, state, root, mount: WORKSPACE_MOUNT, host: false, hidden: [] }

  async function read(): Promise<OldWorkspace> {
    const isBuiltIn = fs instanceof BuiltInFileSystem
    const prepared = existsSync(join(state, 'prepared'))
    if (prepared) await rm(preparingFile(workspace), { force: true })
    // With a provider, a worker undoes the setup, as it does its own.
    if (isBuiltIn) await undoSetup(fs.local, workspace)
    const found = await (isBuiltIn ? readFolder : readProvider)(reader, workspace, request)
    return { ...found, prepared }
  }
  return withLock(join(state, 'changes.lock'), signal, () =>
    withSnapshotLock(workspace, signal, () => readings.run(tenant, read, { signal })),
  )
}

/**
 * Removes what an unfinished `setup` added, as format 1 would have at the next call. It may hold
 * credentials, so it must not be uploaded.
 */
async function undoSetup(fs: FileSystem, workspace: WorkspaceRef): Promise<void> {
  const listing = await readFile(preparingFile(workspace), 'utf8').catch(ignore('ENOENT'))
  if (!listing) return
  const before = new Set<string>(JSON.parse(listing))
  const names = (await fs.list(workspace, '.')).map(({ path }) => path)
  await fs.remove(
    workspace,
    names.filter((name) => !before.has(name)),
  )
  await rm(preparingFile(workspace))
}

/** A provider keeps its files and its snapshots, so only the marks move. */
async function readProvider(
  { fs }: Reader,
  workspace: WorkspaceRef,
  { key, current, earlier }: OldWorkspaceRequest,
): Promise<Found> {
  if (earlier !== undefined) return { tree: earlier, merged: current, marks: [], isBusy: false }
  const marks = await readMarks(workspace.state, async (id) => id)
  // The path of a user's directory is not known here.
  const now = key.split('/')[1] === 'host' ? undefined : fs.snapshots?.take(workspace)
  const tree = (await now?.catch((error) => unrecorded(messageOf(error)))) ?? marks.at(-1)?.tree
  return { tree: tree ?? null, merged: tree ?? null, marks, isBusy: false }
}

async function readFolder(
  { objects, signal }: Reader,
  { state, root }: WorkspaceRef,
  { tenant, family, draft, current, earlier }: OldWorkspaceRequest,
): Promise<Found> {
  const trees = new Trees(objects, { tenant, family }, signal)
  const converter = new SnapshotConverter(state, trees, draft)
  const marks = await readMarks(state, async (id) =>
    earlier === undefined ? converter.convert(id) : undefined,
  )
  const base = earlier ?? converter.latest

  // A user's directory has only snapshots here.
  const { tree, isBusy } = existsSync(root)
    ? await withoutUnfinishedWrites(trees, root, await storeFolder(trees, root, base, draft), draft)
    : { tree: base, isBusy: false }
  const isUntouched = current === (earlier ?? null)
  const merged = isUntouched
    ? tree
    : tree === earlier
      ? current
      : (await trees.merge(earlier ?? undefined, current ?? undefined, tree, { draft })).tree
  return { tree: tree ?? null, merged: merged ?? null, marks, isBusy }
}

/** No size limit applies: what was stored is taken over whole. */
async function storeFolder(trees: Trees, root: string, base: Tree, draft: string): Promise<Tree> {
  const checkout = new Checkout(root)
  return checkout.store(trees, { draft, base, busy: true }).finally(() => checkout.close())
}

async function withoutUnfinishedWrites(trees: Trees, root: string, tree: Tree, draft: string) {
  const paths: string[] = []
  let isBusy = false
  for await (const { path } of trees.changes(undefined, tree)) {
    if (!UNFINISHED_WRITE.test(path)) continue
    paths.push(path)
    // If it is gone, it has just got its real name, which this reading may have missed.
    const stats = await lstat(join(root, path)).catch(ignore('ENOENT'))
    isBusy ||= !stats || stats.mtimeMs > Date.now() - ABANDONED_AFTER_MS
  }
  const edits = paths.map((path) => ({ path: Buffer.from(path).toString('latin1'), to: undefined }))
  return { tree: edits.length > 0 ? await trees.edit(tree, edits, { draft }) : tree, isBusy }
}
