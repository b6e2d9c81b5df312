import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { Model } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'

export const DROVER = join(import.meta.dirname, '../../drover')

export interface Invocation {
  env?: Record<string, string | undefined>
  input?: string
  /** The program to start, with the arguments that come first. */
  program?: string[]
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** A user's machine: a project, and a home that is closed to others and too long for a socket's path. */
export class Home {
  readonly dir = mkdtempSync(join(tmpdir(), 'drover-cli-'))
  readonly home = join(this.dir, 'a "long" name '.repeat(9), 'home')
  readonly project = join(this.dir, 'project')
  readonly env: Record<string, string | undefined>
  readonly #started: ReturnType<Home['start']>[] = []

  constructor(model?: Model) {
    mkdirSync(this.project)
    const { PATH, HOME, DROVER_TOOLS, XDG_CACHE_HOME, NODE_COMPILE_CACHE } = process.env
    this.env = {
      ...{ PATH, HOME, DROVER_TOOLS, XDG_CACHE_HOME, NODE_COMPILE_CACHE },
      ...(model && {
        DROVER_MODEL: 'openai/scripted',
        OPENAI_API_KEY: 'scripted-provider-key',
        OPENAI_BASE_URL: model.url,
      }),
      DROVER_HOME: this.home,
      DROVER_PORT: '0',
    }
  }

  /** Returns the file's path. A value that is not text is written as JSON. */
  write(name: string, content: unknown, folder = this.dir): string {
    const file = join(folder, name)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content))
    return file
  }

  start(args: string[], { env, input, program = [DROVER] }: Invocation = {}) {
    const child = spawn(program[0]!, [...program.slice(1), ...args], {
      cwd: this.project,
      env: { ...this.env, ...env },
    })
    const command = {
      child,
      stdout: '',
      stderr: '',
      done: once(child, 'close').then(([code]) => ({
        code,
        stdout: command.stdout,
        stderr: command.stderr,
      })),
      /** Waits until either stream has shown this, `times` times. */
      shows: (text: string, times = 1) =>
        until(
          () => `"${text}" in:\n${command.stdout}${command.stderr}`,
          () => (command.stdout + command.stderr).split(text).length > times,
        ),
    }
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => (command[name] += text))
    if (input !== undefined) child.stdin.end(input)
    this.#started.push(command)
    return command
  }

  drover(args: string[], invocation?: Invocation) {
    return this.start(args, invocation).done
  }

  servers(): Record<
    'nats' | 'postgres' | 'redis',
    { port: number; password: string; pid?: number }
  > {
    return JSON.parse(readFileSync(join(this.home, 'servers/servers.json'), 'utf8'))
  }

  stopped() {
    return until('the private servers to stop', () =>
      Object.values(this.servers()).every(({ pid }) => !pid),
    )
  }

  async remove() {
    for (const { child } of this.#started) child.kill('SIGKILL')
    await this.stopped().catch(() => {})
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 })
  }
}
