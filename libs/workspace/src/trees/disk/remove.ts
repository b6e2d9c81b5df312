import { randomUUID } from 'node:crypto'
import { renameSync, rmdirSync, unlinkSync } from 'node:fs'
import { errnoOf } from '../../folder.ts'
import { pace } from '../pace.ts'
import { native, OpenFolder, statAt } from './cursor.ts'

/** Deeper folders are first moved to the top, so that no depth runs out of descriptors. */
const MAX_OPEN = 64

/** Deletes an entry of any kind, however deep or locked. It follows no link. */
export async function remove(path: string, signal: AbortSignal): Promise<void> {
  if (unlink(path)) return
  using top = unlock(path)
  for (let again = true; again; ) again = await empty(top, top, 0, signal)
  rmdirSync(native(path))
}

/** Returns false if the entry is a folder. */
function unlink(path: string): boolean {
  try {
    unlinkSync(native(path))
  } catch (error) {
    if (statAt(path)?.isDirectory()) return false
    if (errnoOf(error) !== 'ENOENT') throw error
  }
  return true
}

function unlock(path: string): OpenFolder {
  const folder = new OpenFolder(path, 0o700)
  folder.setMode(0o700)
  return folder
}

/** Returns true if it moved a folder to `top`. */
async function empty(
  folder: OpenFolder,
  top: OpenFolder,
  depth: number,
  signal: AbortSignal,
): Promise<boolean> {
  let moved = false
  for (const name of folder.names()) {
    await pace(signal)
    const path = folder.path + name
    if (unlink(path)) continue
    using child = unlock(path)
    if (depth === MAX_OPEN) {
      renameSync(native(path), native(top.path + randomUUID()))
      moved = true
    } else {
      moved = (await empty(child, top, depth + 1, signal)) || moved
      rmdirSync(native(path))
    }
  }
  return moved
}
