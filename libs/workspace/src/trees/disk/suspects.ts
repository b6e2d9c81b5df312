/** Finds the entries of an index that may no longer match the disk. */
import { Worker } from 'node:worker_threads'
import { pace } from '../pace.ts'
import { type Indexed, isUnchanged } from './index.ts'

const BATCH = 512
/** A smaller tree is not worth a second thread. */
const SHARED_FROM = 4 * BATCH
const MAX_QUEUED = 5

/**
 * The inode, change time, mode and size of each path, or zeros. The helper thread runs this
 * function's source, so it may use nothing from around it.
 */
function stampsOf(paths: readonly string[]): Float64Array {
  const { lstatSync } = process.getBuiltinModule('node:fs')
  const stamps = new Float64Array(4 * paths.length)
  const options = { throwIfNoEntry: false }
  let at = 0
  for (const path of paths) {
    try {
      const stats = lstatSync(
        /[\x80-\xff]/.test(path) ? Buffer.from(path, 'latin1') : path,
        options,
      )
      if (stats) stamps.set([stats.ino, stats.ctimeMs, stats.mode, stats.size], at)
    } catch {
      // The path is too long, or a folder on it is locked or replaced. That makes it a suspect.
    }
    at += 4
  }
  return stamps
}

const HELPER_SOURCE = `
  const { parentPort } = process.getBuiltinModule('node:worker_threads')
  const stampsOf = ${stampsOf}
  parentPort.on('message', (paths) => parentPort.postMessage(stampsOf(paths.split('\\0'))))`

let helper: Worker | undefined
const queued: PromiseWithResolvers<Float64Array>[] = []

function askHelper(paths: readonly string[]): Promise<Float64Array> {
  helper ??= new Worker(HELPER_SOURCE, {
    eval: true,
    resourceLimits: { maxYoungGenerationSizeMb: 3 },
  })
    .on('message', (stamps: Float64Array) => queued.shift()?.resolve(stamps))
    .on('error', () => {})
    .on('exit', () => {
      helper = undefined
      // With no stamps, the entries are suspects.
      for (const { resolve } of queued.splice(0)) resolve(new Float64Array())
    })
  const answer = Promise.withResolvers<Float64Array>()
  queued.push(answer)
  helper.postMessage(paths.join('\0'))
  return answer.promise
}

interface Batch {
  nodes: Indexed[]
  paths: string[]
}

function* batchesOf(root: Indexed, path: string): Generator<Batch> {
  let batch: Batch = { nodes: [], paths: [] }
  const folders = [{ folder: root, prefix: `${path}/` }]
  for (let next = folders.pop(); next; next = folders.pop())
    for (const node of next.folder.children) {
      const path = next.prefix + node.entry.name
      if (node.children.length > 0) folders.push({ folder: node, prefix: `${path}/` })
      batch.nodes.push(node)
      if (batch.paths.push(path) < BATCH) continue
      yield batch
      batch = { nodes: [], paths: [] }
    }
  yield batch
}

/**
 * Adds the entries that may have changed to `suspects`, with the folders above them. Every command
 * pays for this pass, so it takes one `lstat` an entry, on two threads, and opens no folder. A link
 * that appears meanwhile can mislead it only into a suspect too many.
 */
export async function findSuspects(
  root: Indexed,
  path: string,
  suspects: Set<Indexed>,
  signal: AbortSignal,
): Promise<void> {
  const compare = (nodes: readonly Indexed[], stamps: Float64Array): void =>
    nodes.forEach((node, index) => {
      const at = 4 * index
      const stamp = {
        ino: stamps[at] ?? 0,
        ctimeMs: stamps[at + 1] ?? 0,
        mode: stamps[at + 2] ?? 0,
        size: stamps[at + 3] ?? 0,
      }
      if (!isUnchanged(node, stamp)) suspects.add(node)
    })
  const shared: Promise<void>[] = []
  for (const { nodes, paths } of batchesOf(root, path)) {
    await pace(signal)
    if (root.entry.count >= SHARED_FROM && nodes.length === BATCH && queued.length < MAX_QUEUED)
      shared.push(askHelper(paths).then((stamps) => compare(nodes, stamps)))
    else compare(nodes, stampsOf(paths))
  }
  await Promise.all(shared)

  const spread = (node: Indexed): boolean => {
    for (const child of node.children) if (spread(child)) suspects.add(node)
    return suspects.has(node)
  }
  spread(root)
}

/** Adds the entries on the way to a path to `suspects`, and everything under it. */
export function suspectPath(root: Indexed, path: string, suspects: Set<Indexed>): void {
  let node: Indexed | undefined = root
  for (const name of path.split('/').filter((name) => name !== '' && name !== '.')) {
    suspects.add(node)
    node = node.children.find((child) => child.entry.name === name)
    if (!node) return
  }
  const suspectAll = (node: Indexed): void => {
    suspects.add(node)
    node.children.forEach(suspectAll)
  }
  suspectAll(node)
}
