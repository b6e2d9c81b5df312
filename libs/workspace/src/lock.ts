import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants, type FileHandle, open } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'

const FLAGS = constants.O_RDWR | constants.O_CREAT
/** BSD's flag to lock a file as it is opened. Node has no name for it. */
const O_EXLOCK = 0x20

async function acquire(file: string, signal: AbortSignal | undefined): Promise<FileHandle> {
  while (process.platform === 'darwin') {
    try {
      return await open(file, FLAGS | O_EXLOCK | constants.O_NONBLOCK)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error
      await sleep(10, undefined, { signal })
    }
  }
  const handle = await open(file, FLAGS)
  try {
    // Node has no flock(2). The lock belongs to the open file, so we still hold it after the
    // program exits.
    const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` }
    const flock = spawn('flock', ['-x', '3'], {
      stdio: ['ignore', 'ignore', 'ignore', handle.fd],
      env,
      signal,
    })
    const [code] = await once(flock, 'exit').catch(() => [])
    signal?.throwIfAborted()
    if (code !== 0)
      throw new Error(
        "cannot lock a file: the program `flock` must be installed, and work on the workspaces' volume",
      )
    return handle
  } catch (error) {
    await handle.close()
    throw error
  }
}

/**
 * Runs `task` while holding a file lock, which excludes every process that shares the volume. The
 * kernel releases the lock if its holder dies, so it needs no timeout.
 */
export async function withLock<T>(
  file: string,
  signal: AbortSignal | undefined,
  task: () => Promise<T>,
): Promise<T> {
  await using _held = await acquire(file, signal)
  return await task()
}
