import { execFileSync, fork } from 'node:child_process'
import { once } from 'node:events'
import {
  chmodSync,
  existsSync,
  globSync,
  mkdtempSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { query } from '../fixture/database.ts'
import { freePort, Process } from '../fixture/processes.ts'
import { startPostgres } from '../fixture/servers.ts'
import { APART, API_KEY, type Stack, type StackOptions, startStack } from '../fixture/stack.ts'

const here = import.meta.dirname

export interface Load {
  lanes?: number
  turns?: number
  steps: number
  seconds?: number
  /** Options for the scripted model. */
  script?: string
}

export interface Measured {
  seconds: number
  requestsPerSecond: number
  gapP50: number
  gapP99: number
}

export interface System {
  load(load: Load): Promise<Measured>
  storedBytes(): Promise<number>
  stop(): Promise<void>
}

export async function startBenchModel() {
  const port = await freePort()
  const model = new Process(process.execPath, [join(here, 'model.mjs'), `${port}`])
  await model.until('the model', () => model.output.includes('model on'))
  return { url: `http://127.0.0.1:${port}`, stop: () => model.kill() }
}

export async function startDriver(
  options: object,
): Promise<{ load: System['load']; stop(): void }> {
  const env = {
    ...process.env,
    NODE_ENV: 'production',
    DO_NOT_TRACK: '1',
    RESTATE_LOGGING: 'WARN',
    LANGSMITH_TRACING: 'false',
  }
  const child = fork(join(here, 'driver.mjs'), [JSON.stringify(options)], {
    env,
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })
  const died = once(child, 'exit').then(() => Promise.reject(new Error('the driver failed')))
  died.catch(() => {})
  const answer = async () => (await Promise.race([once(child, 'message'), died]))[0]
  await answer()
  return {
    load(load) {
      child.send(load)
      return answer()
    },
    stop: () => void child.kill('SIGKILL'),
  }
}

async function tableBytes(url: string): Promise<number> {
  return Number(
    (
      await query(
        url,
        'select sum(pg_total_relation_size(relid)) as bytes from pg_stat_user_tables',
      )
    )[0].bytes,
  )
}

/** Five processes with default settings. Each agent has the one tool that it is named for. */
export async function startDrover(
  model: string,
  { patch = [], env, ...options }: StackOptions = {},
): Promise<System & { stack: Stack }> {
  const agents = ['echo', 'echo_once', 'bash'].map((id) => ({
    id,
    name: 'drover-harness/agent',
    config: { maxSteps: 20_000, tools: { allow: [id] } },
  }))
  const stack = await startStack({
    processes: APART,
    patch: [{ insert: [{ id: 'echo-tools', name: join(here, 'echo.ts') }, ...agents] }, ...patch],
    env: { OPENAI_BASE_URL: `${model}/v1`, ...env },
    ...options,
  })
  const drivers = new Map<string, Awaited<ReturnType<typeof startDriver>>>()
  return {
    stack,
    async load(load) {
      const agent = /\b(?:agent|tool)=(\S+)/.exec(load.script ?? '')?.[1] ?? 'echo'
      if (!drivers.has(agent))
        drivers.set(
          agent,
          await startDriver({ system: 'drover', model, url: stack.api.url, key: API_KEY, agent }),
        )
      return drivers.get(agent)!.load(load)
    },
    storedBytes: () => tableBytes(stack.servers.postgres.url),
    async stop() {
      for (const driver of drivers.values()) driver.stop()
      await stack.stop()
    },
  }
}

async function startRestate(dir: string) {
  const [node, admin, ingress] = [await freePort(), await freePort(), await freePort()]
  const store = join(dir, 'store')
  writeFileSync(
    join(dir, 'restate.toml'),
    `base-dir = "${store}"\ndisable-telemetry = true\ndisable-prometheus = true\nlisten-mode = "tcp"\nbind-ip = "127.0.0.1"
advertised-host = "127.0.0.1"\nbind-port = ${node}\ndefault-num-partitions = 4
[admin]\nbind-address = "127.0.0.1:${admin}"\ndisable-web-ui = true\n[ingress]\nbind-address = "127.0.0.1:${ingress}"\n`,
  )
  const binary = join(
    here,
    `peers/node_modules/@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`,
  )
  const server = new Process(binary, ['--no-logo', '-c', join(dir, 'restate.toml')], {
    env: { HOME: dir, DO_NOT_TRACK: '1' },
  })
  const options = { admin: `http://127.0.0.1:${admin}`, ingress: `http://127.0.0.1:${ingress}` }
  await server.until(
    'Restate',
    async () =>
      (await fetch(`${options.admin}/deployments`)).ok &&
      (await fetch(`${options.ingress}/restate/health`)).ok,
  )
  const size = (file: string) => statSync(file, { throwIfNoEntry: false })
  const storedBytes = async () =>
    globSync(`${store}/**`)
      .map(size)
      .reduce((sum, stats) => sum + (stats?.isFile() ? stats.size : 0), 0)
  return { options, storedBytes, stop: () => server.kill() }
}

export async function startPeer(system: string, model: string): Promise<System> {
  if (!existsSync(join(here, 'peers/node_modules')))
    execFileSync('npm', ['ci'], { cwd: join(here, 'peers'), stdio: ['ignore', 2, 2] })
  const dir = mkdtempSync(join(tmpdir(), 'drover-peer-'))
  chmodSync(dir, 0o711)
  const postgres = system === 'restate' ? undefined : await startPostgres(join(dir, 'postgres'))
  const store = postgres
    ? {
        options: { pgUrl: postgres.url },
        storedBytes: () => tableBytes(postgres.url),
        stop: postgres.stop,
      }
    : await startRestate(dir)
  const driver = await startDriver({ system, model, ...store.options })
  return {
    load: driver.load,
    storedBytes: store.storedBytes,
    async stop() {
      driver.stop()
      await store.stop()
      rmSync(dir, { recursive: true, force: true })
    },
  }
}
