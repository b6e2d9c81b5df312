import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { privateFolder } from '../home.ts'

/** The private servers' URLs, as the environment variables that services read. */
export type ServerUrls = Record<
  'DROVER_NATS_URL' | 'DROVER_DATABASE_URL' | 'DROVER_REDIS_URL',
  string
>

/** The single line of JSON that the daemon sends on each new connection. */
export type Greeting = { env: ServerUrls } | { error: string }

/** Keeps the private servers running until it is released, or until this process ends. */
export interface Lease {
  /** Resolves once the servers accept connections. */
  env: Promise<ServerUrls>
  /** Ends the lease. If it was the last one, this resolves once the servers have stopped. */
  release(): Promise<void>
}

export const DAEMON_SOCKET = 'keeper.sock'
/** The daemon's exit code when another daemon already runs in the folder. */
export const DAEMON_BUSY = 75

const RETRY_MS = 15

/** Imports the error class lazily: it loads zod, which would delay the start of the servers. */
async function failure(message: string): Promise<Error> {
  return new (await import('@drover/contracts/errors')).DroverError('UNAVAILABLE', message)
}

function dial(folder: string): Socket {
  // A socket path is limited to about 100 bytes, and the home's path may be longer.
  const before = process.cwd()
  process.chdir(folder)
  try {
    return connect(DAEMON_SOCKET).on('error', () => {})
  } finally {
    process.chdir(before)
  }
}

/** Resolves with undefined if no daemon is running, or if it is shutting down. */
function greetingOn(socket: Socket): Promise<Greeting | undefined> {
  return new Promise((resolve) => {
    createInterface(socket)
      .on('error', () => {})
      .once('line', (line) => resolve(JSON.parse(line)))
    socket.once('close', () => resolve(undefined))
  })
}

function startDaemon(folder: string) {
  const log = openSync(join(folder, 'keeper.log'), 'a', 0o600)
  const { PATH, NODE_COMPILE_CACHE } = process.env
  const daemon = spawn(
    process.execPath,
    ['--no-warnings', fileURLToPath(import.meta.resolve('#servers'))],
    {
      cwd: folder,
      env: { PATH, NODE_COMPILE_CACHE },
      detached: true,
      stdio: ['pipe', log, log],
    },
  )
  closeSync(log)
  daemon.stdin?.on('error', () => {})
  return daemon
}

/**
 * Takes a lease on the home's private servers, and starts them if they are not running. A lease is
 * a connection to the servers' daemon, so it ends however this process ends. If the daemon dies,
 * this starts another, and the servers return at the same addresses.
 *
 * It resolves only once a daemon has been found or spawned. Otherwise the caller's imports would
 * block the event loop and delay the spawn.
 */
export async function leaseServers(): Promise<Lease> {
  const folder = privateFolder('servers')
  let socket: Socket
  let released = false
  const begun = Promise.withResolvers<void>()

  async function acquire(): Promise<ServerUrls> {
    let daemon: ReturnType<typeof startDaemon> | undefined
    try {
      for (; !released; await sleep(RETRY_MS)) {
        socket = dial(folder)
        // Until this process has connected, the daemon counts its open stdin as a lease.
        socket.once('connect', () => daemon?.stdin?.end()).once('connect', begun.resolve)
        const greeting = await greetingOn(socket)
        if (greeting && 'error' in greeting) throw await failure(greeting.error)
        if (greeting) {
          socket.once('close', () =>
            acquire().catch(
              (error: Error) => released || console.error(`drover: ${error.message}`),
            ),
          )
          return greeting.env
        }
        if (released || (daemon && daemon.exitCode === null && daemon.signalCode === null)) continue
        if (daemon?.exitCode && daemon.exitCode !== DAEMON_BUSY)
          throw await failure(
            `the private servers could not start: see ${join(folder, 'keeper.log')}`,
          )
        daemon = startDaemon(folder)
        begun.resolve()
      }
      throw new Error('the private servers were released before they had started')
    } finally {
      daemon?.stdin?.end()
      if (released && daemon?.exitCode === null && daemon.signalCode === null)
        await once(daemon, 'exit', { signal: AbortSignal.timeout(2000) }).catch(() => {})
    }
  }

  const env = acquire()
  const settled = env.catch(() => {})
  await Promise.race([begun.promise, settled])
  return {
    env,
    async release() {
      released = true
      if (!socket.closed) await new Promise((resolve) => socket.end().once('close', resolve))
      await settled
    },
  }
}

/** Holds a lease on the private servers while `use` runs. */
export async function withServers<Result>(use: (lease: Lease) => Promise<Result>): Promise<Result> {
  const lease = await leaseServers()
  try {
    return await use(lease)
  } finally {
    await lease.release()
  }
}
