import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync } from 'node:fs'
import type { Readable } from 'node:stream'
import type { Command } from '@drover/plugin'
import { Pipes } from './pipes.ts'

/** How long spare shells are kept after the last command with their wrapper. */
const SPARE_MS = 30_000
/** How many different wrappers may have spare shells. */
const MAX_WRAPPERS = 16
/** The delay before starting a spare shell. By then the next step has usually reached the model. */
const SPARE_DELAY_MS = 15
/** Makes the kernel kill a command before the worker if memory runs out. */
const OOM_FIRST = 'echo 1000 2>/dev/null >/proc/self/oom_score_adj'

/** Files for a program to read, by descriptor. A POSIX shell can open 3 to 9. */
export type Inputs = Readonly<Record<number, string>>

/** A program that runs whatever program follows it. */
interface Wrapper {
  argv: readonly string[]
  inputs?: Inputs
}

/**
 * Commands whose sandbox can be started in advance. A `wrapper` that is already running can be used
 * if it has the same `version`. `prelude` is shell code to run before `inner`. If a plugin copies a command to change it, the copy is not in this
 * map.
 */
export const PRESTARTABLE = new WeakMap<
  Command,
  { wrapper: Wrapper; version: string; prelude: string; inner: Command }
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

function execWith(inputs: Inputs = {}): string {
  const opens = Object.entries(inputs).map(([fd, path]) => ` ${fd}<${quoted(path)}`)
  return `exec "$@"${opens.join('')}`
}

/** A command line that runs `argv` with these files open. */
export function withInputs(inputs: Inputs, argv: readonly string[]): string[] {
  return ['/bin/sh', '-c', execWith(inputs), 'sh', ...argv]
}

/** The shell script that runs a command. The braces stop a truncated script from running. */
function scriptOf({ argv, cwd, env }: Command, prelude = ':'): string {
  const variables = Object.entries(env).map(
    ([name, value]) => `export ${quoted(`${name}=${value}`)}`,
  )
  const steps = [
    prelude,
    `cd ${quoted(cwd)}`,
    'unset OLDPWD',
    ...variables,
    `exec ${argv.map(quoted).join(' ')} </dev/null`,
  ]
  return `{ ${steps.join(' && ')}; }\n`
}

function discard(shell: Launched | undefined): void {
  shell?.child.stdin?.end()
  for (const output of shell?.outputs ?? []) output.destroy()
}

/**
 * Starts commands. Creating a sandbox takes many times as long as a short command. So while the
 * model is replying, a spare shell waits in a new sandbox for the workspace's next command. It
 * reads the command from its input and execs it. No shell runs two commands.
 */
export class Launcher {
  readonly #pipes = process.platform === 'linux' ? new Pipes() : undefined
  readonly #spares = new Map<
    string,
    { shells: Promise<Launched | undefined>[]; expiry: NodeJS.Timeout }
  >()
  #closed = false

  async launch(command: Command): Promise<Launched> {
    const {
      wrapper = { argv: [] },
      version = '',
      prelude,
      inner = command,
    } = PRESTARTABLE.get(command) ?? {}
    const script = scriptOf(inner, prelude)
    const key = [version, ...wrapper.argv].join('\0')
    const spare = await this.#spares.get(key)?.shells.shift()
    const isWaiting = spare && spare.child.exitCode === null && !spare.child.signalCode
    if (!isWaiting) discard(spare)
    const shell = isWaiting ? spare : await this.#fork(wrapper)
    shell.child.stdin?.end(script)
    // Starting a spare competes for CPU with the next model request, so delay it where possible.
    const delay = spare && !this.#spares.get(key)?.shells.length ? 1 : SPARE_DELAY_MS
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

  /**
   * Starts spare shells. At the limit, existing wrappers keep theirs: evicting them in turn would
   * waste every spare.
   */
  #replenish(key: string, wrapper: Wrapper, count: number): void {
    const known = this.#spares.get(key)
    if (this.#closed || (!known && this.#spares.size >= MAX_WRAPPERS)) return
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
    for (const shell of shells) discard(await shell)
  }

  async #fork({ argv, inputs }: Wrapper): Promise<Launched> {
    const pipe = await this.#pipes?.open()
    const output = pipe?.writer ?? 'pipe'
    try {
      // In its own session, the shell has no terminal to type into, and can be killed as a group.
      const child = spawn(
        '/bin/sh',
        ['-c', `${OOM_FIRST}; ${execWith(inputs)}`, 'sh', ...argv, '/bin/sh'],
        {
          cwd: '/',
          env: {},
          detached: true,
          stdio: ['pipe', output, output],
        },
      )
      await once(child, 'spawn')
      // If the shell has died, its exit event reports that.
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
