/** Starts the engines that Drover is compared with. */
import { execFileSync } from 'node:child_process'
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
import { freePort, Process } from '../fixture/processes.ts'
import { startPostgres } from '../fixture/servers.ts'
import { type System, startDriver, tableBytes } from './systems.ts'

const PEERS = join(import.meta.dirname, 'peers')

function install(folder: string) {
  if (!existsSync(join(folder, 'node_modules')))
    execFileSync('npm', ['ci', '--legacy-peer-deps'], { cwd: folder, stdio: ['ignore', 2, 2] })
}

function folderBytes(folder: string): number {
  return globSync(`${folder}/**`)
    .map((file) => statSync(file, { throwIfNoEntry: false }))
    .reduce((sum, stats) => sum + (stats?.isFile() ? stats.size : 0), 0)
}

/** Restate slows down as its store grows, so `reset` gives it an empty one. Its driver stays warm. */
async function startRestate(model: string, dir: string, fsyncMs: number): Promise<System> {
  const [node, admin, ingress, port] = await Promise.all(Array.from({ length: 4 }, freePort))
  const [store, config] = [join(dir, 'store'), join(dir, 'restate.toml')]
  writeFileSync(
    config,
    `base-dir = "${store}"\ndisable-telemetry = true\ndisable-prometheus = true\nlisten-mode = "tcp"\nbind-ip = "127.0.0.1"
advertised-host = "127.0.0.1"\nbind-port = ${node}\ndefault-num-partitions = 4
[admin]\nbind-address = "127.0.0.1:${admin}"\ndisable-web-ui = true\n[ingress]\nbind-address = "127.0.0.1:${ingress}"\n`,
  )
  const binary = `node_modules/@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`
  // strace stops the process only at these calls.
  const slowDisk = `strace -D -f -qq -o /dev/null --seccomp-bpf -e trace=fsync,fdatasync -e inject=fsync,fdatasync:delay_exit=${fsyncMs}ms`
  const [program, ...args] = [
    ...(fsyncMs ? slowDisk.split(' ') : []),
    join(PEERS, binary),
    '--no-logo',
    '-c',
    config,
  ]
  const driver = await startDriver({
    system: 'restate',
    model,
    port,
    ingress: `http://127.0.0.1:${ingress}`,
  })
  const register = () =>
    fetch(`http://127.0.0.1:${admin}/deployments`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ uri: `http://127.0.0.1:${port}` }),
    })

  let server: Process | undefined
  async function reset() {
    await server?.kill()
    rmSync(store, { recursive: true, force: true })
    server = new Process(program, args, {
      env: { HOME: dir, DO_NOT_TRACK: '1', PATH: process.env.PATH },
    })
    await server.until(
      'Restate',
      async () =>
        (await fetch(`http://127.0.0.1:${ingress}/restate/health`)).ok && (await register()).ok,
    )
    // This waits for every partition to have a leader.
    await driver.load({ lanes: 32, turns: 32, steps: 1 })
  }
  await reset()
  return {
    load: driver.load,
    reset,
    storedBytes: async () => folderBytes(store),
    async stop() {
      driver.stop()
      await server?.kill()
    },
  }
}

async function startOnPostgres(system: string, model: string, dir: string): Promise<System> {
  const postgres = await startPostgres(join(dir, 'postgres'))
  const driver = await startDriver({ system, model, pgUrl: postgres.url })
  return {
    load: driver.load,
    storedBytes: () => tableBytes(postgres.url),
    async stop() {
      driver.stop()
      await postgres.stop()
    },
  }
}

async function startHarness(model: string, dir: string): Promise<System> {
  install(join(PEERS, 'dsh'))
  const { load, stop } = await startDriver({ system: 'dsh', model, dir })
  return { load, storedBytes: async () => folderBytes(dir), stop: async () => stop() }
}

export async function startPeer(
  name: string,
  model: string,
  { fsyncMs = 0 } = {},
): Promise<System> {
  install(PEERS)
  const dir = mkdtempSync(join(tmpdir(), 'drover-peer-'))
  chmodSync(dir, 0o711)
  const system = await (name === 'restate'
    ? startRestate(model, dir, fsyncMs)
    : name === 'dsh'
      ? startHarness(model, dir)
      : startOnPostgres(name, model, dir))
  return {
    ...system,
    stop: () => system.stop().then(() => rmSync(dir, { recursive: true, force: true })),
  }
}
