import { lstat, readdir } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { ToolError, type WorkspaceSize } from '@drover/plugin'

export const EMPTY: WorkspaceSize = { files: 0, bytes: 0 }

const WATCH_MS = 100
/** How many entries are examined at once. */
const BATCH = 64
/** Blocks past a file's end count only beyond this, which is more than any rounding. */
const BLOCK_SLACK = 2 ** 20

/** Combines sizes, one measure at a time. */
export function eachMeasure(amount: (measure: keyof WorkspaceSize) => number): WorkspaceSize {
  return { files: amount('files'), bytes: amount('bytes') }
}

export function exceeds(size: WorkspaceSize, limit: WorkspaceSize): boolean {
  return size.files > limit.files || size.bytes > limit.bytes
}

/** The size of what is in a folder. It stops counting once that exceeds `limit`. */
export async function measure(folder: string, limit: WorkspaceSize): Promise<WorkspaceSize> {
  const size = { ...EMPTY }
  const folders = [Buffer.from(folder)]
  for (let parent = folders.pop(); parent && !exceeds(size, limit); parent = folders.pop()) {
    const prefix = Buffer.concat([parent, Buffer.from('/')])
    const names = await readdir(parent, 'buffer').catch(() => [])
    size.files += names.length
    while (names.length > 0 && !exceeds(size, limit)) {
      const batch = names.splice(-BATCH).map(async (name) => {
        const path = Buffer.concat([prefix, name])
        const stats = await lstat(path).catch(() => undefined)
        if (stats?.isDirectory()) folders.push(path)
        else if (stats) size.bytes += Math.max(stats.size, stats.blocks * 512 - BLOCK_SLACK)
      })
      await Promise.all(batch)
    }
  }
  return size
}

/** The error of a call that made its workspace, or its HOME, too large. */
export function tooLarge(what: string, { files, bytes }: WorkspaceSize): ToolError {
  return new ToolError(
    'WORKSPACE_FULL',
    `${what} may hold ${Math.floor(bytes / 2 ** 20)} MB in ${files} files, and this call passed that limit.`,
  )
}

/** The error of a call that needs more space than the worker has left. */
export function diskFull(): ToolError {
  return new ToolError(
    'WORKSPACE_FULL',
    "The worker's disk has no room for more files. Deleting files still works.",
  )
}

interface Growth {
  /** The disk's free space. It is cheap to read. */
  room(): WorkspaceSize
  /** How much may be written before the first check. */
  headroom: WorkspaceSize
  /** Measures the files. It returns the new headroom, and throws if they are too large. */
  check(): Promise<WorkspaceSize>
}

/**
 * Rejects when files have grown too large, and resolves when `signal` aborts. Measuring them is
 * slow, so it waits until the disk has lost enough free space to make that possible.
 */
export async function watchGrowth(growth: Growth, signal: AbortSignal): Promise<void> {
  let { headroom } = growth
  let before = growth.room()
  while (await sleep(WATCH_MS, true, { signal }).catch(() => false)) {
    const now = growth.room()
    // What others delete gives this workspace no more headroom.
    headroom = eachMeasure((key) => headroom[key] - (Math.max(0, before[key] - now[key]) || 0))
    before = now
    if (exceeds(EMPTY, headroom)) headroom = await growth.check()
  }
}
