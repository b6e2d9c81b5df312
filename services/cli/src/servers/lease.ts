import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { privateFolder } from '../home.ts'

export type ServerUrls = Record<
  'DROVER_NATS_URL' | 'DROVER_DATABASE_URL' | 'DROVER_REDIS_URL',
  string
>

/** The one line that the keeper sends down each connection. */
export type Greeting = { env: ServerUrls } | { error: string }

export interface Lease {
  /** Resolves once the servers take connections. */
  env: Promise<ServerUrls>
  /** If this was the last lease, it resolves once the servers have stopped. */
  release(): Promise<void>
}

export const KEEPER_SOCKET = 'keeper.sock'
/** The keeper's exit code when another has the folder. */
export const KEEPER_BUSY = 75

const RETRY_MS = 15

/** This module starts the servers before anything heavy is imported, and the errors' module brings zod. */
async function failure(message: string): Promise<Error> {
  return new (await import('@drover/contracts/errors')).DroverError('UNAVAILABLE', message)
}

function dial(folder: string): Socket {
  // A socket's path is limited to about 100 bytes, and the home's is not.
  const before = process.cwd()
  process.chdir(folder)
  try {
    return connect(KEEPER_SOCKET).on('error', () => {})
  } finally {
    process.chdir(before)
  }
}

/** Undefined if there is no keeper, or it is on its way out. */
function greetingOn(socket: Socket): Promise<Greeting | undefined> {
  return new Promise((resolve) => {
    createInterface(socket)
      .on('error', () => {})
      .once('line', (line) => resolve(JSON.parse(line)))
    socket.once('close', () => resolve(undefined))
  })
}

function startKeeper(folder: string) {
  const log = openSync(join(folder, 'keeper.log'), 'a', 0o600)
  const { PATH, NODE_COMPILE_CACHE } = process.env
  const keeper = spawn(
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
  keeper.stdin?.on('error', () => {})
  return keeper
}

/**
 * Joins the private servers of the home, starting them if need be. A lease is a connection to their keeper, so it ends
 * with this process, however that ends. A keeper that dies is replaced, and the servers come back at the same addresses.
 * It resolves once there is a keeper: the caller's imports would keep this process from starting one until they were done.
 */
export async function leaseServers(): Promise<Lease> {
  const folder = privateFolder('servers')
  let socket: Socket
  let released = false
  const begun = Promise.withResolvers<void>()

  async function acquire(): Promise<ServerUrls> {
    let keeper: ReturnType<typeof startKeeper> | undefined
    try {
      for (; !released; await sleep(RETRY_MS)) {
        socket = dial(folder)
        // Until this process has connected, the keeper's stdin stands for its lease.
        socket.once('connect', () => keeper?.stdin?.end()).once('connect', begun.resolve)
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
        if (released || (keeper && keeper.exitCode === null && keeper.signalCode === null)) continue
        if (keeper?.exitCode && keeper.exitCode !== KEEPER_BUSY)
          throw await failure(
            `the private servers could not start: see ${join(folder, 'keeper.log')}`,
          )
        keeper = startKeeper(folder)
        begun.resolve()
      }
      throw new Error('the private servers were released before they had started')
    } finally {
      keeper?.stdin?.end()
      if (released && keeper?.exitCode === null && keeper.signalCode === null)
        await once(keeper, 'exit', { signal: AbortSignal.timeout(2000) }).catch(() => {})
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

export async function withServers<Result>(use: (lease: Lease) => Promise<Result>): Promise<Result> {
  const lease = await leaseServers()
  try {
    return await use(lease)
  } finally {
    await lease.release()
  }
}
