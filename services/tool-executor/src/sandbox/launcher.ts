import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync } from 'node:fs'
import type { Readable } from 'node:stream'
import type { Command } from '@drover/workspace/providers'
import { Pipes } from './pipes.ts'

/** How long spare shells wait after the last command of their kind, and for how many kinds. */
const SPARE_MS = 30_000
const MAX_KINDS = 16
/** By then a step has usually reached the model. */
const QUIET_MS = 15
/** If memory runs out, the kernel is to kill a command before the worker. */
const EXPENDABLE = 'echo 1000 2>/dev/null >/proc/self/oom_score_adj; exec "$@"'

/**
 * A command in two parts, of which the first can be started ahead of need. `wrapper` runs any program that is put after it,
 * and one that was started earlier will do if it had the same `version`. A plugin's changed copy of a command has no parts.
 */
export const PARTS = new WeakMap<
  Command,
  { wrapper: readonly string[]; version: string; inner: Command }
>()

export interface Launched {
  child: ChildProcess
  outputs: Readable[]
}

function quoted(text: string): string {
  if (text.includes('\0'))
    throw new Error("a command's arguments and variables cannot hold a NUL character")
  return `'${text.replaceAll("'", "'\\''")}'`
}

/** In braces, a script that was cut short does not run. */
function scriptOf({ argv, cwd, env }: Command): string {
  const variables = Object.entries(env).map(
    ([name, value]) => `export ${quoted(`${name}=${value}`)}`,
  )
  const steps = [
    `cd ${quoted(cwd)}`,
    'unset OLDPWD',
    ...variables,
    `exec ${argv.map(quoted).join(' ')} </dev/null`,
  ]
  return `{ ${steps.join(' && ')}; }\n`
}

function dismiss(shell: Launched | undefined): void {
  shell?.child.stdin?.end()
  for (const output of shell?.outputs ?? []) output.destroy()
}

/**
 * Starts commands. Making a sandbox takes many times as long as a short command does, so while the model thinks, a shell
 * is made to wait in a new one for the workspace's next command. It gets that on its input, and becomes it. None runs two.
 */
export class Launcher {
  readonly #pipes = process.platform === 'linux' ? new Pipes() : undefined
  readonly #spares = new Map<
    string,
    { shells: Promise<Launched | undefined>[]; expiry: NodeJS.Timeout }
  >()
  #closed = false

  async launch(command: Command): Promise<Launched> {
    const { wrapper = [], version = '', inner = command } = PARTS.get(command) ?? {}
    const script = scriptOf(inner)
    const key = [version, ...wrapper].join('\0')
    const spare = await this.#spares.get(key)?.shells.shift()
    const isWaiting = spare && spare.child.exitCode === null && !spare.child.signalCode
    if (!isWaiting) dismiss(spare)
    const shell = isWaiting ? spare : await this.#fork(wrapper)
    shell.child.stdin?.end(script)
    // Making one competes with the step's way to the model, so it waits for that to end if it can.
    const delay = spare && !this.#spares.get(key)?.shells.length ? 1 : QUIET_MS
    shell.child.once('exit', () =>
      setTimeout(() => this.#replenish(key, wrapper, spare ? 2 : 1), delay).unref(),
    )
    return shell
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#pipes?.close()
    await Promise.all([...this.#spares.keys()].map((key) => this.#drop(key)))
  }

  /** When there is no room, those who have some keep it: taking turns would waste every spare. */
  #replenish(key: string, wrapper: readonly string[], count: number): void {
    const known = this.#spares.get(key)
    if (this.#closed || (!known && this.#spares.size >= MAX_KINDS)) return
    const spares = known ?? { shells: [], expiry: setTimeout(() => this.#drop(key), SPARE_MS) }
    this.#spares.set(key, spares)
    spares.expiry.refresh()
    while (spares.shells.length < count)
      spares.shells.push(this.#fork(wrapper).catch(() => undefined))
  }

  async #drop(key: string): Promise<void> {
    const { shells = [], expiry } = this.#spares.get(key) ?? {}
    this.#spares.delete(key)
    clearTimeout(expiry)
    for (const shell of shells) dismiss(await shell)
  }

  async #fork(wrapper: readonly string[]): Promise<Launched> {
    const pipe = await this.#pipes?.open()
    const output = pipe?.writer ?? 'pipe'
    try {
      // In a session of its own it has no terminal to type into, and can be killed as a group.
      const child = spawn('/bin/sh', ['-c', EXPENDABLE, 'sh', ...wrapper, '/bin/sh'], {
        cwd: '/',
        env: {},
        detached: true,
        stdio: ['pipe', output, output],
      })
      await once(child, 'spawn')
      // If the shell has gone, its exit says so.
      child.stdin?.on('error', () => {})
      return {
        child,
        outputs: [pipe?.reader, child.stdout, child.stderr].filter((stream) => !!stream),
      }
    } finally {
      if (pipe) closeSync(pipe.writer)
    }
  }
}
