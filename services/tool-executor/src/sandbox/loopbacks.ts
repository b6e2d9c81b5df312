import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { createInterface } from 'node:readline'

/** A user namespace and the network namespace that it owns, as open descriptors. */
type Namespaces = [user: number, net: number]

interface Loopback {
  namespaces: Promise<Namespaces>
  commands: number
}

/** A command's place on a shared loopback. */
export interface Membership {
  /** Arguments for `nsenter`. */
  args: string[]
  leave(): void
}

/**
 * Makes a network that has only a loopback. The descriptors keep it alive, so the process that made
 * it can exit, and no process id is kept that could be reused.
 */
async function createNamespaces(bwrap: string): Promise<Namespaces> {
  const unshare = ['--unshare-user', '--unshare-net', '--die-with-parent', '--dev-bind', '/', '/']
  const maker = spawn(bwrap, [...unshare, '/bin/sh', '-c', 'echo $$; read _'], {
    env: {},
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  await once(maker, 'spawn')
  try {
    for await (const pid of createInterface(maker.stdout))
      return [openSync(`/proc/${pid}/ns/user`, 'r'), openSync(`/proc/${pid}/ns/net`, 'r')]
    throw new Error('bubblewrap could not make a network namespace')
  } finally {
    maker.stdin.destroy()
  }
}

/** Loopback networks that several commands share. Each lasts as long as one of them runs. */
export class Loopbacks {
  readonly #open = new Map<string, Loopback>()

  has(key: string): boolean {
    return this.#open.has(key)
  }

  async join(key: string, bwrap: string): Promise<Membership> {
    const loopback = this.#open.get(key) ?? { namespaces: createNamespaces(bwrap), commands: 0 }
    this.#open.set(key, loopback)
    loopback.commands++
    const namespaces = await loopback.namespaces.catch((error: unknown) => {
      this.#open.delete(key)
      throw error
    })
    const [user, net] = namespaces.map((fd) => `/proc/${process.pid}/fd/${fd}`)
    return {
      args: [`--user=${user}`, `--net=${net}`, '--preserve-credentials'],
      leave: () => {
        if (--loopback.commands > 0) return
        this.#open.delete(key)
        for (const fd of namespaces) closeSync(fd)
      },
    }
  }
}
