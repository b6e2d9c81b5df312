import {
  type ChildProcessByStdio,
  execFileSync,
  type SpawnOptions,
  type StdioOptions,
  spawn,
} from 'node:child_process'
import { once } from 'node:events'
import {
  chownSync,
  closeSync,
  existsSync,
  globSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import type { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import type { ServerUrls } from './lease.ts'

export interface Address {
  port: number
  password: string
}

export interface Launch {
  command: string
  args: string[]
  options?: SpawnOptions
  /** A folder that the program gets as its file descriptor 3. */
  folder?: number
}

/**
 * How to run one server on loopback with a password. The password never appears in a command line.
 * Paths are relative to the servers' folder.
 */
export interface Program {
  name: string
  variable: keyof ServerUrls
  url(address: Address): string
  prepare(address: Address): Launch | Promise<Launch>
  /** Matches the log line that says the server accepts connections. */
  ready: RegExp
  stopSignal: NodeJS.Signals
}

const PATH = `${process.env.PATH}:/usr/sbin`

const nats: Program = {
  name: 'nats',
  variable: 'DROVER_NATS_URL',
  url: ({ port, password }) => `nats://drover:${password}@127.0.0.1:${port}`,
  prepare({ port, password }) {
    // Without an explicit size, NATS rejects streams whose limits add up to more than the free disk
    // space.
    const jetstream = { store_dir: 'nats', max_file_store: 2 ** 40 }
    writeFileSync(
      'nats.conf',
      JSON.stringify({
        host: '127.0.0.1',
        port,
        authorization: { user: 'drover', password },
        jetstream,
      }),
    )
    return { command: 'nats-server', args: ['--config', 'nats.conf'], options: { env: { PATH } } }
  },
  ready: /Server is ready/,
  stopSignal: 'SIGINT',
}

const redis: Program = {
  name: 'redis',
  variable: 'DROVER_REDIS_URL',
  url: ({ port, password }) => `redis://:${password}@127.0.0.1:${port}`,
  prepare({ port, password }) {
    writeFileSync('redis.conf', `bind 127.0.0.1\nport ${port}\nrequirepass ${password}\nsave ""\n`)
    return { command: 'redis-server', args: ['./redis.conf'], options: { env: { PATH } } }
  },
  ready: /Ready to accept/,
  // Redis has nothing to save, and would take a tenth of a second to notice a gentler signal.
  stopSignal: 'SIGKILL',
}

/** PostgreSQL refuses to run as root. */
function postgresUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined
  const id = (flag: string): number =>
    Number(
      execFileSync('sh', ['-c', `id ${flag} postgres 2>/dev/null || id ${flag} nobody`], {
        encoding: 'utf8',
      }),
    )
  return { uid: id('-u'), gid: id('-g') }
}

function postgresLaunch(command: string, args: (folder: string) => string[]): Launch {
  const versionFile = 'postgres/data/PG_VERSION'
  const version = existsSync(versionFile) ? readFileSync(versionFile, 'utf8').trim() : '*'
  const env = {
    PATH: [...globSync(`/usr/lib/postgresql/${version}/bin`).sort().reverse(), PATH].join(':'),
    LC_ALL: 'C',
  }
  if (process.getuid?.() !== 0) return { command, args: args('postgres'), options: { env } }
  // PostgreSQL's user cannot enter the parent folders, so it reaches its own through a descriptor.
  const { uid, gid } = statSync('postgres')
  return {
    command,
    args: args('/proc/self/fd/3'),
    options: { env, cwd: '/', uid, gid },
    folder: openSync('postgres', 'r'),
  }
}

export function launch({ command, args, options, folder }: Launch) {
  const stdio: StdioOptions = ['ignore', 'pipe', 'pipe', ...(folder === undefined ? [] : [folder])]
  const child = spawn(command, args, { ...options, stdio })
  if (folder !== undefined) closeSync(folder)
  return child as ChildProcessByStdio<null, Readable, Readable>
}

/**
 * Runs `initdb` in a temporary folder and renames it, so an interruption leaves no partial data.
 */
async function createCluster(password: string): Promise<void> {
  mkdirSync('postgres', { recursive: true })
  const draft = `new-${process.pid}`
  for (const old of globSync('postgres/new-*'))
    rmSync(old, { recursive: true, force: true, maxRetries: 5 })
  writeFileSync('postgres/password', password)
  const user = postgresUser()
  if (user)
    for (const path of ['postgres', 'postgres/password']) chownSync(path, user.uid, user.gid)
  const settings = ['--username=drover', '--auth=scram-sha-256', '--encoding=UTF8', '--locale=C']
  const initdb = launch(
    postgresLaunch('initdb', (folder) => [
      `--pgdata=${folder}/${draft}`,
      `--pwfile=${folder}/password`,
      ...settings,
    ]),
  )
  const [[code], stderr] = await Promise.all([
    once(initdb, 'exit'),
    text(initdb.stderr),
    text(initdb.stdout),
  ])
  rmSync('postgres/password')
  if (code !== 0) throw new Error(`initdb failed: ${stderr.trim()}`)
  renameSync(`postgres/${draft}`, 'postgres/data')
}

const postgres: Program = {
  name: 'postgres',
  variable: 'DROVER_DATABASE_URL',
  url: ({ port, password }) =>
    `postgres://drover:${password}@127.0.0.1:${port}/postgres?sslmode=disable`,
  async prepare({ port, password }) {
    if (!existsSync('postgres/data')) await createCluster(password)
    // -N raises the connection limit, because each `drover run` opens its own connection pool.
    const settings = ['-h', '127.0.0.1', '-p', `${port}`, '-k', '', '-N', '300']
    return postgresLaunch('postgres', (folder) => ['-D', `${folder}/data`, ...settings])
  },
  ready: /ready to accept connections/,
  stopSignal: 'SIGINT',
}

export const PROGRAMS = [nats, postgres, redis]
