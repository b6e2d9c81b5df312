import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import type { SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import { IsLegacyKey, LEGACY_OWNER_PREFIX } from '@drover/contracts/legacy'
import { LIMITS, MB } from '@drover/contracts/limits'
import type { Method } from '@drover/contracts/rpc'
import type { SessionName, SessionRef } from '@drover/contracts/sessions'
import {
  type Caller,
  type EventPage,
  GetBlob,
  ReadEvents,
  type ReadOptions,
} from '@drover/contracts/store'
import type { Lease } from '@drover/kernel/byte-budget'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'
import type { StoreClient } from '@drover/plugin'
import { derivedId, ownerPrefix } from '@drover/plugin'
import { limitToCaller } from '@drover/plugin/caller'
import { defaultRetryMs } from './rpc.ts'

/**
 * Limits the bytes of the reads that one process has in flight. A read releases its bytes once it
 * is answered, so waiting for them cannot deadlock.
 */
const READING = { bytes: 32 * MB, perTenant: 8 * MB }
/** The bytes reserved for a page of unknown size. The store withholds a page that is larger. */
const PAGE_ALLOWANCE = MB / 2
/** The assumed size of a blob. */
const BLOB_ALLOWANCE = 2 * MB

/** Implements `ctx.store`. */
class Client implements StoreClient {
  readonly #bus: Bus
  readonly #retryForMs: number | undefined
  readonly #reading: FairSemaphore
  #meter: { lease: Lease; keeps: 'page' | 'range' } | undefined

  constructor(bus: Bus, retryForMs?: number, reading = new FairSemaphore(READING.bytes, READING)) {
    this.#bus = bus
    this.#retryForMs = retryForMs
    this.#reading = reading
  }

  metered(lease: Lease | undefined, keeps: 'page' | 'range' = 'page'): StoreClient {
    if (!lease) return this
    const client = new Client(this.#bus, this.#retryForMs, this.#reading)
    client.#meter = { lease, keeps }
    return client
  }

  async ask<Params, Result>(
    about: SessionName | undefined,
    method: Method<Params, Result>,
    params: Params,
    signal?: AbortSignal,
  ): Promise<Result> {
    const key = about && `${about.tenant}/${about.id}`
    return await this.#bus.ask(method, limitToCaller(method, params), {
      key,
      retryForMs: this.#retryForMs,
      signal,
    })
  }

  /** For a large page, it learns the size first and then reserves that many bytes. */
  async page(
    { tenant, id, uid }: SessionRef,
    options: ReadOptions,
    signal?: AbortSignal,
  ): Promise<EventPage> {
    const session = { tenant, id, uid }
    const ask = (weight: number, maxBytes?: number): Promise<EventPage> => {
      const params = { after: 0, limit: LIMITS.pageEvents, ...options, session, maxBytes }
      return this.#reading.run(tenant, () => this.ask(session, ReadEvents, params, signal), {
        weight,
        signal,
      })
    }
    const { lease, keeps } = this.#meter ?? {}
    const page = await ask(
      PAGE_ALLOWANCE,
      lease && !lease.held ? LIMITS.smallBytes : PAGE_ALLOWANCE,
    )
    if (!page.withheld) return page
    const { bytes, rangeBytes } = page.withheld
    await lease?.acquire(keeps === 'range' ? rangeBytes : bytes)
    return ask(bytes)
  }

  async *pages(
    session: SessionRef,
    options: ReadOptions = {},
    signal?: AbortSignal,
  ): AsyncGenerator<SessionEvent[]> {
    let after: number | null = options.after ?? 0
    // A suspended generator keeps its variables alive, so do not store the page's text in one.
    const parse = ({ json, next }: EventPage): SessionEvent[] => {
      after = next
      return parseJson(json)
    }
    while (after !== null) yield await this.page(session, { ...options, after }, signal).then(parse)
  }

  blob({ tenant, id, uid }: SessionRef, blob: string, signal?: AbortSignal): Promise<string> {
    const session = { tenant, id, uid }
    const ask = (): Promise<string> => this.ask(session, GetBlob, { session, blob }, signal)
    return this.#reading.run(tenant, ask, { weight: BLOB_ALLOWANCE, signal })
  }

  async scopedKey({ tenant, owner }: Caller, key: string): Promise<string> {
    if (owner === undefined) return key
    // An HTTP header cannot contain a line break, so no client can send a key with this prefix.
    const prefix = `${ownerPrefix(owner)}\n`
    if (key.startsWith(prefix)) return key
    const isLegacy =
      owner.startsWith(LEGACY_OWNER_PREFIX) &&
      (await this.ask(undefined, IsLegacyKey, { caller: { tenant, owner }, key }))
    return isLegacy ? key : prefix + derivedId(key)
  }

  async read(
    session: SessionRef,
    options?: ReadOptions,
    signal?: AbortSignal,
  ): Promise<SessionEvent[]> {
    return (await Array.fromAsync(this.pages(session, options, signal))).flat()
  }
}

export const inject = ['bus']

export function apply(ctx: Context): void {
  ctx.provide('store', new Client(ctx.bus, defaultRetryMs(ctx.host.service)))
}
