import { addAbortListener } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Context } from '@drover/plugin'
import { errnoOf } from '../folder.ts'
import type { ObjectStore } from './object-store.ts'

const FIRST_PAUSE_MS = 50
const LONGEST_PAUSE_MS = 1000
const TIMING = {
  /** The limit doubles after each timeout, so that a slow store still gets to finish. */
  firstTimeoutMs: 10_000,
  /** A request that takes longer is logged. Warnings are also at least this far apart. */
  slowMs: 3000,
}
const KEY = /^(?!.*(^|\/)\.\.?(\/|$))[^/\0]+(\/[^/\0]+)*\/?$/

/** Retries each operation of a store until it succeeds or its signal aborts, and logs the wait. */
export class RetryingStore implements ObjectStore {
  readonly #connect: () => Promise<ObjectStore>
  readonly #log: Context['host']['log']
  readonly #timing: typeof TIMING
  #store: Promise<ObjectStore> | undefined
  #warnedAt: number | undefined

  constructor(connect: () => Promise<ObjectStore>, log: Context['host']['log'], timing = TIMING) {
    this.#connect = connect
    this.#log = log
    this.#timing = timing
  }

  put(key: string, data: Uint8Array, signal: AbortSignal): Promise<void> {
    return this.#retry(key, signal, (store, limit) => store.put(key, data, limit))
  }

  get(key: string, signal: AbortSignal): Promise<Uint8Array | undefined> {
    return this.#retry(key, signal, (store, limit) => store.get(key, limit))
  }

  delete(key: string, signal: AbortSignal): Promise<void> {
    return this.#retry(key, signal, (store, limit) => store.delete(key, limit))
  }

  list(prefix: string, signal: AbortSignal): Promise<string[]> {
    return this.#retry(prefix, signal, (store, limit) => store.list(prefix, limit))
  }

  close(): void {
    void this.#store?.then((store) => store.close())
  }

  async #retry<T>(
    key: string,
    signal: AbortSignal,
    request: (store: ObjectStore, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    if (!KEY.test(key)) throw new DroverError('INVALID_REQUEST', `"${key}" is not an object's key`)
    signal.throwIfAborted()
    this.#store ??= this.#connect()
    const store = await this.#store
    let [timeoutMs, pauseMs] = [this.#timing.firstTimeoutMs, FIRST_PAUSE_MS]
    let cause: unknown
    while (!signal.aborted) {
      try {
        return await this.#attempt(key, signal, timeoutMs, (limit) => request(store, limit))
      } catch (error) {
        // The caller may be able to free space, and waiting would not.
        if (errnoOf(error) === 'ENOSPC' || errnoOf(error) === 'EDQUOT')
          throw new DroverError('QUOTA_EXCEEDED', 'the object store is full', { cause: error })
        if (signal.aborted) break
        if (errnoOf(error) === 'ETIMEDOUT') timeoutMs *= 2
        cause = error
        this.#warn(key, messageOf(error))
      }
      await sleep(pauseMs * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => {})
      pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)
    }
    throw new DroverError('UNAVAILABLE', 'the object store did not answer in time', {
      cause: cause ?? signal.reason,
    })
  }

  /** Ends on time even if the request ignores its signal, as one to a hung network disk does. */
  async #attempt<T>(
    key: string,
    signal: AbortSignal,
    timeoutMs: number,
    request: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const attempt = new AbortController()
    const { promise, resolve, reject } = Promise.withResolvers<T>()
    const stop = (reason: unknown): void => {
      reject(reason)
      attempt.abort(reason)
    }
    using _listener = addAbortListener(signal, () => stop(signal.reason))
    using _slow = setInterval(() => this.#warn(key, 'it is slow to answer'), this.#timing.slowMs)
    using _timeout = setTimeout(
      () => stop(Object.assign(new Error(`no answer in ${timeoutMs} ms`), { code: 'ETIMEDOUT' })),
      timeoutMs,
    )
    request(attempt.signal).then(resolve, reject)
    const result = await promise
    if (this.#warnedAt !== undefined && performance.now() - this.#warnedAt > this.#timing.slowMs) {
      this.#warnedAt = undefined
      this.#log.info('the object store answers again')
    }
    return result
  }

  #warn(key: string, reason: string): void {
    if (performance.now() - (this.#warnedAt ?? -Infinity) < this.#timing.slowMs) return
    this.#warnedAt = performance.now()
    this.#log.warn({ key, reason }, 'waiting for the object store')
  }
}
