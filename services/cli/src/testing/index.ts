/** `drover-harness/testing`: a real Drover of a test's own, with only the model scripted. It suits any test runner. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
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

export interface TestOptions {
  /** Plugin files. Each becomes a row, named for its file. */
  plugins?: (URL | string)[]
  /** Patch files, applied after those rows. */
  patches?: (URL | string)[]
  /** By default, `obey`. */
  script?: Script
  /** Drover gets these and PATH, and nothing else of this process's environment. */
  env?: Record<string, string>
}

export interface TestDrover extends AsyncDisposable {
  /** The SDK, with a key of the tenant `default` whose principal is `operator`. */
  client: Drover
  model: ScriptedModel
  url: string
  key: string
  /** Drover's working directory. `stop` deletes it. */
  dir: string
  /** Has the model, whose script must be `obey`, call one tool. Resolves with the result as it was logged. */
  call(
    tool: string,
    args?: unknown,
    request?: Omit<RunRequest, 'content'>,
  ): Promise<EventData<'tool/result'>>
  /** The session's log as it stands. */
  events<Type extends EventType = EventType>(
    session: string,
    type?: Type,
  ): Promise<SessionEvent<Type>[]>
  /** The session's first event of that type, once there is one. */
  waitFor<Type extends EventType>(session: string, type: Type): Promise<SessionEvent<Type>>
  stop(): Promise<void>
}

const pathOf = (file: URL | string): string =>
  file instanceof URL ? fileURLToPath(file) : resolve(file)

/** Rejects with Drover's own words if it cannot start. */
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

/** Runs `drover up` on a free port, with new servers in a temporary home. It takes a few seconds: share one in a file. */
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
  const up = spawn(
    process.execPath,
    [fileURLToPath(import.meta.resolve('#main')), 'up', ...layers],
    {
      cwd: dir,
      env: {
        PATH: process.env.PATH,
        DROVER_HOME: join(dir, 'home'),
        DROVER_PORT: '0',
        DROVER_API_KEY: key,
        DROVER_LOG_LEVEL: 'warn',
        DROVER_MODEL: 'openai/scripted',
        OPENAI_API_KEY: 'scripted',
        OPENAI_BASE_URL: model.url,
        ...env,
      },
    },
  )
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
    async call(tool, args, request) {
      const { session, reason, error } = await client.run({
        ...request,
        content: play([tool, args]),
      })
      const result = (await events(session, 'tool/result')).at(-1)
      if (result && reason === 'completed') return result.data
      throw new Error(
        `the call of ${tool} came to no result: ${error?.message ?? `the turn ended ${reason}`}`,
      )
    },
    async waitFor<Type extends EventType>(session: string, type: Type) {
      for await (const event of client.session(session).events())
        if (event.type === type) return event as SessionEvent<Type>
      throw new Error(`the log of "${session}" ended without ${type}`)
    },
  }
}
