/**
 * Checkouts use the disk synchronously, which is several times faster for small files, and so on a
 * thread of their own. Operations share it in time slices. Each has a message channel, over which
 * it asks the main thread for packs.
 */
import { setMaxListeners } from 'node:events'
import { getSystemErrorMessage } from 'node:util'
import {
  MessageChannel,
  type MessagePort,
  parentPort,
  Worker,
  workerData,
} from 'node:worker_threads'
import { DroverError, type ErrorCode, messageOf } from '@drover/contracts/errors'
import { memoryOf, type PackStore } from '../packs.ts'
import type { Tree } from '../types.ts'
import { type Operation, perform } from './operations.ts'

const THREAD = 'drover-disk'

/** An error as it crosses threads, which would lose its class and its code. */
interface Failure {
  message: string
  code: ErrorCode | undefined
  system?: string
}

type Start = { operation: Operation; tenant: string; prefix: string; port: MessagePort }
type FromThread =
  { id: number; pack: string; data?: Uint8Array } | { tree: Tree; failure?: Failure }
type ToThread = { id: number; data?: Uint8Array } | 'stop'

let thread: Worker | undefined

/** Starts the thread, unless it is running. */
export function startThread(): Worker {
  if (thread) return thread
  thread = new Worker(import.meta.filename, {
    workerData: THREAD,
    execArgv: [],
    // Under a lower limit, V8 also lets less garbage pile up.
    resourceLimits: { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1000 },
  })
  // Its operations fail when their channels close.
  thread.on('error', () => {})
  thread.on('exit', () => {
    thread = undefined
  })
  thread.unref()
  return thread
}

/** Performs an operation on the thread. It settles only once the thread has let go of the folder. */
export async function onThread(operation: Operation, packs: PackStore): Promise<Tree> {
  const { tenant, prefix, signal } = packs
  signal.throwIfAborted()
  const { port1: port, port2 } = new MessageChannel()
  const { promise, resolve, reject } = Promise.withResolvers<Tree>()
  const send = (message: ToThread): void =>
    port.postMessage(message, message === 'stop' ? [] : memoryOf(message.data))
  let stopped: { reason: unknown } | undefined
  const stop = (reason: unknown): void => {
    stopped ??= { reason }
    send('stop')
  }
  const abort = (): void => stop(signal.reason)
  signal.addEventListener('abort', abort)
  port.on('close', () => reject(new Error('the thread that reads and writes workspaces has ended')))
  port.on('message', (message: FromThread) => {
    if ('pack' in message) {
      const { id, pack, data } = message
      const request = data ? packs.put(pack, data) : packs.get(pack)
      request.then((answer) => send({ id, data: answer ?? undefined }), stop)
    } else if (message.failure) reject(stopped ? stopped.reason : errorOf(message.failure))
    else resolve(message.tree)
  })
  startThread().postMessage({ operation, tenant, prefix, port: port2 } satisfies Start, [port2])
  try {
    return await promise
  } finally {
    signal.removeEventListener('abort', abort)
    port.close()
  }
}

function failureOf(error: unknown): Failure {
  if (error instanceof DroverError) return { code: error.code, message: error.message }
  const { errno, code: system } = error as NodeJS.ErrnoException
  if (errno === undefined) return { code: undefined, message: messageOf(error) }
  // The system's own message holds a path of this machine.
  const code = system === 'ENOSPC' || system === 'EDQUOT' ? 'QUOTA_EXCEEDED' : 'INTERNAL'
  return { code, system, message: `the workspace's folder: ${getSystemErrorMessage(errno)}` }
}

function errorOf({ code, message, system }: Failure): Error {
  return code ? new DroverError(code, message, { cause: { code: system } }) : new Error(message)
}

function serve({ operation, tenant, prefix, port }: Start): void {
  const stopping = new AbortController()
  const { signal } = stopping
  const waiting = new Map<number, PromiseWithResolvers<Uint8Array | undefined>>()
  const send = (message: FromThread): void => port.postMessage(message)
  let requests = 0
  const ask = async (pack: string, data?: Uint8Array): Promise<Uint8Array | undefined> => {
    signal.throwIfAborted()
    const answer = Promise.withResolvers<Uint8Array | undefined>()
    waiting.set(++requests, answer)
    const request: FromThread = { id: requests, pack, data }
    port.postMessage(request, memoryOf(data))
    return answer.promise
  }
  const stop = (): void => {
    stopping.abort()
    for (const { reject } of waiting.values()) reject(signal.reason)
  }
  setMaxListeners(0, signal)
  port.on('close', stop)
  port.on('message', (message: ToThread) => {
    if (message === 'stop') return stop()
    waiting.get(message.id)?.resolve(message.data)
    waiting.delete(message.id)
  })
  const put = async (pack: string, data: Uint8Array): Promise<void> => void (await ask(pack, data))
  perform(operation, { tenant, prefix, signal, get: ask, put }).then(
    (tree) => send({ tree }),
    (error: unknown) => send({ tree: undefined, failure: failureOf(error) }),
  )
}

if (workerData === THREAD) parentPort?.on('message', serve)
