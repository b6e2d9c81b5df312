import { execFile } from 'node:child_process'
import { closeSync, constants, fchmodSync, mkdtempSync, openSync, rmSync } from 'node:fs'
import { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

const { O_RDONLY, O_WRONLY, O_NONBLOCK } = constants

interface Pipe {
  /** A descriptor for the child. Close it once the child has it. */
  writer: number
  reader: Socket
}

/**
 * Real pipes. What Node calls a pipe is a socket, on which Linux fails `echo oops > /dev/stderr`. Node cannot make a
 * real one, so these are FIFOs whose names are gone. Making one takes a program, so each is used again.
 */
export class Pipes {
  readonly #idle: number[] = []
  #closed = false

  async open(): Promise<Pipe> {
    const anchor = this.#idle.pop() ?? (await makeFifo())
    // The last command could have changed its mode.
    fchmodSync(anchor, 0o600)
    const reader = new Socket({ fd: openSync(`/proc/self/fd/${anchor}`, O_RDONLY | O_NONBLOCK), writable: false })
    // Only its end shows that the pipe is empty, and that no process is left to write into the next command's output.
    reader.once('close', () => (reader.readableEnded && !this.#closed ? this.#idle.push(anchor) : closeSync(anchor)))
    return { reader, writer: openSync(`/proc/self/fd/${anchor}`, O_WRONLY) }
  }

  close(): void {
    this.#closed = true
    for (const anchor of this.#idle.splice(0)) closeSync(anchor)
  }
}

async function makeFifo(): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'drover-pipe-'))
  try {
    await promisify(execFile)('mkfifo', [join(folder, 'fifo')])
    return openSync(join(folder, 'fifo'), O_RDONLY | O_NONBLOCK)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
