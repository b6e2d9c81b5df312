import { fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { query } from '../fixture/database.ts'
import { freePort, Process } from '../fixture/processes.ts'
import { startServers } from '../fixture/servers.ts'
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
  /** Empties its store. */
  reset?(): Promise<void>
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

export async function tableBytes(url: string): Promise<number> {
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
  const agents = ['echo', 'echo_once', 'large', 'bash'].map((id) => ({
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

/** The same with PostgreSQL 2 ms away, and 1 ms more for each flush of its log. */
export async function startDroverInCloud(model: string): Promise<System> {
  const servers = await startServers()
  const url = new URL(servers.postgres.url)
  for (const setting of ['commit_delay = 1000', 'commit_siblings = 0'])
    await query(url.href, `alter system set ${setting}`)
  await query(url.href, 'select pg_reload_conf()')
  const port = `${await freePort()}`
  const proxy = new Process(process.execPath, [join(here, 'delay.ts'), port, url.port])
  await proxy.until('the proxy', () => proxy.output.includes('listening'))
  url.port = port
  const drover = await startDrover(model, { servers, env: { DROVER_DATABASE_URL: url.href } })
  return { ...drover, stop: () => drover.stop().then(() => void proxy.kill()) }
}
