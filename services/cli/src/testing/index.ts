/**
 * `drover-harness/testing`: starts a real Drover for a test, with a scripted model in place of a
 * provider. It works with any test runner.
 */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { Drover } from '@drover/client'
import type { EventData, EventType, SessionEvent } from '@drover/contracts/events'
import type { RunRequest } from '@drover/contracts/runs'
import { obey, play, type Script, type ScriptedModel, startModel } from './model.ts'

export {
  obey,
  play,
  type Reply,
  type Script,
  type ScriptedModel,
  type ScriptedRequest,
  startModel,
} from './model.ts'

/** Options of `startDrover`. */
export interface TestOptions {
  /** Plugin files to load. Each becomes a row whose id is the file's name without its extension. */
  plugins?: (URL | string)[]
  /** Patch files, applied after the rows of `plugins` have been added. */
  patches?: (URL | string)[]
  /** Decides what the model replies. Default: `obey`. */
  script?: Script
  /** Environment variables for Drover. It inherits only PATH from this process. */
  env?: Record<string, string>
}

/** A running Drover, with helpers for tests. */
export interface TestDrover extends AsyncDisposable {
  /** A client for this Drover. It acts as the principal `operator` of the tenant `default`. */
  client: Drover
  /** The scripted model. Use it to change the script or to inspect the requests. */
  model: ScriptedModel
  /** The base URL of the HTTP API. */
  url: string
  /** The API key that `client` uses. */
  key: string
  /** Drover's working directory. `stop` deletes it. */
  dir: string
  /**
   * Runs a turn in which the model calls one tool, and resolves with the logged result. The model's
   * script must be `obey`.
   */
  call(
    tool: string,
    args?: unknown,
    request?: Omit<RunRequest, 'content'>,
  ): Promise<EventData<'tool/result'>>
  /** Returns the events that the session has now: all of them, or those of one type. */
  events<Type extends EventType = EventType>(
    session: string,
    type?: Type,
  ): Promise<SessionEvent<Type>[]>
  /** Waits for the session's first event of this type, and returns it. */
  waitFor<Type extends EventType>(session: string, type: Type): Promise<SessionEvent<Type>>
  /**
   * Runs a `drover` command against this Drover, in `dir`. A URL stands for its file's path.
   *
   * @example
   * const { code } = await drover.command('eval', '--agent', 'support', '--checks', checks)
   */
  command(...args: (URL | string)[]): Promise<{ code: number; stdout: string; stderr: string }>
  /** Stops Drover, its servers and the model, and deletes `dir`. */
  stop(): Promise<void>
}

const pathOf = (file: URL | string): string =>
  file instanceof URL ? fileURLToPath(file) : resolve(file)

/** Reads the URL from the output of `drover up`. Rejects with that output if it fails to start. */
function urlOf(up: ChildProcessWithoutNullStreams): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = ''
    const read = (text: string): void => {
      output = (output + text).slice(-20_000)
      const url = /^Console: (http:\/\/[^/]+)\//m.exec(output)?.[1]
      if (url) resolve(url)
    }
    up.stdout.setEncoding('utf8').on('data', read)
    up.stderr.setEncoding('utf8').on('data', read).pipe(process.stderr, { end: false })
    up.once('close', () => reject(new Error(`Drover did not start:\n${output}`)))
  })
}

/**
 * Runs `drover up` on a free port, with new servers in a temporary home. Starting takes a few
 * seconds, so share one instance between the tests of a file.
 *
 * @example
 * await using drover = await startDrover({ plugins: ['./weather.ts'] })
 * const result = await drover.call('weather', { city: 'Oslo' })
 */
export async function startDrover({
  plugins = [],
  patches = [],
  script = obey,
  env,
}: TestOptions = {}): Promise<TestDrover> {
  const dir = mkdtempSync(join(tmpdir(), 'drover-testing-'))
  const insert = plugins.map(pathOf).map((name) => ({
    id: basename(name)
      .replace(/\.\w+$/, '')
      .replace(/[^\w-]/g, '-'),
    name,
  }))
  writeFileSync(join(dir, 'plugins.yml'), JSON.stringify(insert.length > 0 ? [{ insert }] : []))
  const [model, key] = [await startModel(script), randomUUID()]
  const layers = [join(dir, 'plugins.yml'), ...patches.map(pathOf)].flatMap((file) => [
    '--patch',
    file,
  ])
  const environment = {
    PATH: process.env.PATH,
    DROVER_HOME: join(dir, 'home'),
    DROVER_PORT: '0',
    DROVER_API_KEY: key,
    DROVER_LOG_LEVEL: 'warn',
    DROVER_MODEL: 'openai/scripted',
    OPENAI_API_KEY: 'scripted',
    OPENAI_BASE_URL: model.url,
    ...env,
  }
  const main = fileURLToPath(import.meta.resolve('#main'))
  const start = (...args: string[]): ChildProcessWithoutNullStreams =>
    spawn(process.execPath, [main, ...args], { cwd: dir, env: environment })
  const up = start('up', ...layers)
  const exited = once(up, 'exit')
  const kill = (): boolean => up.kill()
  process.once('exit', kill)

  async function stop(): Promise<void> {
    process.off('exit', kill)
    model.stop()
    kill()
    await exited
    rmSync(dir, { recursive: true, force: true })
  }

  const url = await urlOf(up).catch((error: unknown) => stop().then(() => Promise.reject(error)))
  const client = new Drover({ url, key })

  async function events<Type extends EventType>(
    session: string,
    type?: Type,
  ): Promise<SessionEvent<Type>[]> {
    const log = (await Array.fromAsync(client.session(session).pages())).flat()
    return log.filter((event) => event.type === (type ?? event.type)) as SessionEvent<Type>[]
  }

  return {
    ...{ client, model, url, key, dir, events, stop, [Symbol.asyncDispose]: stop },
    async command(...args) {
      const child = start(...args.map((arg) => (arg instanceof URL ? pathOf(arg) : arg)))
      child.stdin.end()
      const output = [text(child.stdout), text(child.stderr)] as const
      const [[code], stdout, stderr] = await Promise.all([once(child, 'close'), ...output])
      return { code, stdout, stderr }
    },
    async call(tool, args, request) {
      const { session, reason, error } = await client.run({
        ...request,
        content: play([tool, args]),
      })
      const result = (await events(session, 'tool/result')).at(-1)
      if (result && reason === 'completed') return result.data
      throw new Error(
        `the call of ${tool} has no result: ${error?.message ?? `the turn ended ${reason}`}`,
      )
    },
    async waitFor<Type extends EventType>(session: string, type: Type) {
      for await (const event of client.session(session).events())
        if (event.type === type) return event as SessionEvent<Type>
      throw new Error(`the log of "${session}" ended without ${type}`)
    },
  }
}
