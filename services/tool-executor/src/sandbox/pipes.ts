import { execFile } from 'node:child_process'
import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs'
import { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

const { O_RDONLY, O_WRONLY, O_NONBLOCK } = constants
const BATCH = 64

interface Pipe {
  /** A descriptor for the child. Close it once the child has it. */
  writer: number
  reader: Socket
}

/**
 * Supplies real pipes. Node's "pipes" are sockets, on which `echo oops > /dev/stderr` fails on
 * Linux. Node cannot call pipe(2), so these are unlinked FIFOs, created in batches. None is reused:
 * a command could pass its pipe to another that is still running, which would then read another
 * session's output.
 */
export class Pipes {
  readonly #unused: number[] = []
  #making: Promise<void> | undefined
  #closed = false

  async open(): Promise<Pipe> {
    for (;;) {
      const fd = this.#unused.pop()
      if (fd !== undefined) {
        const writer = openSync(`/proc/self/fd/${fd}`, O_WRONLY)
        if (this.#closed) this.close()
        return { writer, reader: new Socket({ fd, writable: false }) }
      }
      this.#making ??= this.#make().finally(() => (this.#making = undefined))
      await this.#making
    }
  }

  close(): void {
    this.#closed = true
    for (const fd of this.#unused.splice(0)) closeSync(fd)
  }

  async #make(): Promise<void> {
    const folder = mkdtempSync(join(tmpdir(), 'drover-pipes-'))
    try {
      const paths = Array.from({ length: BATCH }, (_, index) => join(folder, `${index}`))
      await promisify(execFile)('mkfifo', paths, {
        env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
      })
      for (const path of paths) this.#unused.push(openSync(path, O_RDONLY | O_NONBLOCK))
    } finally {
      rmSync(folder, { recursive: true })
    }
  }
}
