/**
 * File locks, which exclude every process that shares the volume. The kernel releases a lock if its
 * holder dies, so it needs no timeout.
 */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants, type FileHandle, mkdir, open } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { WorkspaceRef } from '@drover/plugin'
import { ignore } from './folder.ts'

const FLAGS = constants.O_RDWR | constants.O_CREAT
/** BSD's flag to lock a file as it is opened. Node has no name for it. */
const O_EXLOCK = 0x20
/** The exit code of `flock -n` when another process holds the lock. */
const HELD = 1
const RETRY_MS = 50

/** Locks a file until the handle is closed. Returns undefined if another holds the lock. */
export async function tryLock(file: string): Promise<FileHandle | undefined> {
  if (process.platform === 'darwin')
    return open(file, FLAGS | O_EXLOCK | constants.O_NONBLOCK).catch(ignore('EAGAIN'))
  const handle = await open(file, FLAGS)
  // Node has no flock(2). The lock belongs to the open file, so we still hold it after the program
  // exits.
  const flock = spawn('flock', ['-xn', '3'], {
    stdio: ['ignore', 'ignore', 'ignore', handle.fd],
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
  })
  const [code] = await once(flock, 'exit').catch(() => [])
  if (code === 0) return handle
  await handle.close()
  if (code === HELD) return undefined
  throw new Error(
    "cannot lock a file: the program `flock` must be installed, and work on the workspaces' volume",
  )
}

/** Waits for a file's lock, and holds it while `task` runs. */
export async function withLock<T>(
  file: string,
  signal: AbortSignal | undefined,
  task: () => Promise<T>,
): Promise<T> {
  for (;;) {
    await using held = await tryLock(file)
    if (held) return await task()
    await sleep(RETRY_MS, undefined, { signal })
  }
}

/** Keeps the calls to a provider's `snapshots` for one workspace from overlapping. */
export async function withSnapshotLock<T>(
  { state }: WorkspaceRef,
  signal: AbortSignal | undefined,
  task: () => Promise<T>,
): Promise<T> {
  await mkdir(state, { recursive: true })
  return withLock(join(state, 'snapshots.lock'), signal, task)
}
