import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { AgreeOnSetting } from '@drover/contracts/workspaces'
import { runPeriodically } from '@drover/plugin'
import { BuiltInFileSystem } from './local-fs.ts'
import type { ObjectStore } from './objects/object-store.ts'
import { openObjectStore } from './objects/open.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** The object store that holds the files of workspaces. In tool-executor and api. */
    objects: SharedObjects
  }
}

const RECHECK_MS = 5000
const RETRY_MS = 250
/** How long a check waits for the object store before it reports that the store is away. */
const ANSWER_MS = 5000

/** No tenant's name starts with a dot. */
const markerOf = (id: string): string => `.deployment/${id}`

/**
 * The deployment's object store. The first process to start leaves a marker in it, and records the
 * marker's name in PostgreSQL. A process that does not find the marker is looking at another store,
 * and must not use it: a workspace's files would end up split between the two.
 */
export class SharedObjects implements ObjectStore {
  /** Set while the store is known not to be the deployment's. It says what to do. */
  mismatch: string | undefined
  readonly #url: string
  readonly #objects: ObjectStore
  readonly #store: Context['store']
  #id: string | undefined
  #isVerified = false

  constructor({ workspaces, store, host }: Context) {
    this.#url = workspaces.objectsUrl
    this.#objects = openObjectStore(this.#url, host)
    this.#store = store
  }

  /** Looks for the marker, and sets `mismatch`. */
  async check(signal: AbortSignal): Promise<void> {
    this.#id ??= (await this.#agree(undefined, signal)) ?? (await this.#mark(signal))
    const marker = markerOf(this.#id)
    this.#isVerified = (await this.#objects.get(marker, signal)) !== undefined
    this.mismatch = this.#isVerified
      ? undefined
      : `${this.#url} is not this deployment's object store. Give every worker and api the same DROVER_OBJECTS_URL, or one shared DROVER_WORKSPACES. If the stored files are lost for good, create the object ${marker} there`
  }

  async put(key: string, data: Uint8Array, signal: AbortSignal): Promise<void> {
    return (await this.verified(signal)).put(key, data, signal)
  }

  async get(key: string, signal: AbortSignal): Promise<Uint8Array | undefined> {
    return (await this.verified(signal)).get(key, signal)
  }

  async delete(key: string, signal: AbortSignal): Promise<void> {
    return (await this.verified(signal)).delete(key, signal)
  }

  async list(prefix: string, signal: AbortSignal): Promise<string[]> {
    return (await this.verified(signal)).list(prefix, signal)
  }

  close(): void {
    this.#objects.close()
  }

  /** The store itself, once it is known to be the deployment's. Throws UNAVAILABLE if it is not. */
  async verified(signal: AbortSignal): Promise<ObjectStore> {
    if (!this.#isVerified) await this.check(signal)
    if (this.#isVerified) return this.#objects
    throw new DroverError(
      'UNAVAILABLE',
      "this replica does not see the deployment's object store. Its /readyz says more",
    )
  }

  /** The marker comes first, so that PostgreSQL never names one that does not exist. */
  async #mark(signal: AbortSignal): Promise<string> {
    const proposal = randomUUID()
    await this.#objects.put(markerOf(proposal), Buffer.from(proposal), signal)
    return (await this.#agree(proposal, signal)) ?? proposal
  }

  #agree(proposal: string | undefined, signal: AbortSignal): Promise<string | undefined> {
    return this.#store.ask(undefined, AgreeOnSetting, { name: 'objects', proposal }, signal)
  }
}

/** The services that the `object-store` row needs. */
export const inject = ['workspaces', 'store']

/** The `object-store` row. It provides `ctx.objects`, and is not ready while that is the wrong store. */
export function apply(ctx: Context): void {
  const { host, workspaces } = ctx
  const objects = new SharedObjects(ctx)
  ctx.effect(() => () => objects.close())
  ctx.provide('objects', objects)

  // Another provider of `fs` keeps the files elsewhere, and `drover run` works in a directory.
  const isNeeded = (): boolean => !host.isOneOff && ctx.get('fs') instanceof BuiltInFileSystem
  let silence: string | undefined = 'it has not answered yet'
  let hasAnswered = false
  const checks = runPeriodically(ctx, RECHECK_MS, 'checking the object store', async () => {
    if (!isNeeded()) return
    try {
      await objects.check(AbortSignal.any([host.stopping, AbortSignal.timeout(ANSWER_MS)]))
      silence = undefined
      hasAnswered = true
    } catch (error) {
      // Most requests need no files, so an outage does not take a running `api` out of service.
      if (!hasAnswered || host.service !== 'api') silence = messageOf(error)
      await sleep(RETRY_MS)
      return checks.runNow()
    }
    if (objects.mismatch) throw new Error(objects.mismatch)
  })
  ctx.on('service/ready', () => {
    if (!isNeeded()) return undefined
    return (
      objects.mismatch ?? (silence && `no object store at ${workspaces.objectsUrl}: ${silence}`)
    )
  })
}
