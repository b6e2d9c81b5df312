import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync } from 'node:fs'
import type { Readable } from 'node:stream'
import type { Command } from '@drover/plugin/workspace/providers'
import { Pipes } from './pipes.ts'

export interface Launched {
  child: ChildProcess
  outputs: Readable[]
}

function quoted(text: string): string {
  if (text.includes('\0')) throw new Error("a command's arguments and variables cannot hold a NUL character")
  return `'${text.replaceAll("'", "'\\''")}'`
}

/** In braces, a script that was cut short does not run. If memory runs out, the kernel is to kill this before the worker. */
function scriptOf({ argv, cwd, env }: Command): string {
  const variables = Object.entries(env).map(([name, value]) => `export ${quoted(`${name}=${value}`)}`)
  const steps = [`cd ${quoted(cwd)}`, 'unset OLDPWD', ...variables, `exec ${argv.map(quoted).join(' ')} </dev/null`]
  return `{ echo 1000 2>/dev/null >/proc/self/oom_score_adj; ${steps.join(' && ')}; }\n`
}

/**
 * Starts commands. Forking a process of a worker's size takes a third as long as making a whole sandbox, so one shell
 * is forked ahead of need, while the last command runs, and becomes the next.
 */
export class Launcher {
  readonly #pipes = process.platform === 'linux' ? new Pipes() : undefined
  #spare: Promise<Launched | undefined> | undefined
  #closed = false

  async launch(command: Command): Promise<Launched> {
    const script = scriptOf(command)
    const taken = this.#spare
    this.#spare = undefined
    const spare = await taken
    const shell = spare && spare.child.exitCode === null && !spare.child.signalCode ? spare : await this.#fork()
    shell.child.stdin?.end(script)
    setImmediate(() => {
      if (!this.#closed) this.#spare ??= this.#fork().catch(() => undefined)
    })
    return shell
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#pipes?.close()
    ;(await this.#spare)?.child.stdin?.end()
  }

  async #fork(): Promise<Launched> {
    const pipe = await this.#pipes?.open()
    const output = pipe?.writer ?? 'pipe'
    try {
      // In a session of its own it has no terminal to type into, and can be killed as a group.
      const child = spawn('/bin/sh', { cwd: '/', env: {}, detached: true, stdio: ['pipe', output, output] })
      await once(child, 'spawn')
      // If the shell has gone, its exit says so.
      child.stdin?.on('error', () => {})
      return { child, outputs: [pipe?.reader, child.stdout, child.stderr].filter((stream) => !!stream) }
    } finally {
      if (pipe) closeSync(pipe.writer)
    }
  }
}
