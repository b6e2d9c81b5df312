import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import type { SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import type { Method } from '@drover/contracts/rpc'
import type { SessionName, SessionRef } from '@drover/contracts/sessions'
import { ReadEvents, type ReadOptions } from '@drover/contracts/store'
import type {} from './bus.ts'
import { limitToCaller } from './request-caller.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    store: StoreClient
  }
}

/** A caller is waiting on the API, so it gets a 503 soon. The other services wait an outage out. */
const API_PATIENCE_MS = 5000

/** Calls to session-store. */
export class StoreClient {
  readonly #bus: Bus
  readonly #patienceMs: number | undefined

  constructor(bus: Bus, patienceMs?: number) {
    this.#bus = bus
    this.#patienceMs = patienceMs
  }

  /** Calls about one session go to one replica, which then has that session's ledger in memory. */
  async ask<Params, Result>(
    about: SessionName | undefined,
    method: Method<Params, Result>,
    params: Params,
    signal?: AbortSignal,
  ): Promise<Result> {
    const key = about && `${about.tenant}/${about.id}`
    return await this.#bus.ask(method, limitToCaller(method, params), { key, patienceMs: this.#patienceMs, signal })
  }

  /** The matching events, a page at a time. `limit` is the size of a page. */
  async *pages({ tenant, id, uid }: SessionRef, options: ReadOptions = {}, signal?: AbortSignal): AsyncGenerator<SessionEvent[]> {
    const session = { tenant, id, uid }
    for (let after: number | null = options.after ?? 0; after !== null; ) {
      const page = await this.ask(session, ReadEvents, { limit: 1000, ...options, session, after }, signal)
      yield parseJson<SessionEvent[]>(page.json)
      after = page.next as number | null
    }
  }

  async read(session: SessionRef, options?: ReadOptions, signal?: AbortSignal): Promise<SessionEvent[]> {
    return (await Array.fromAsync(this.pages(session, options, signal))).flat()
  }
}

export const inject = ['bus']

export function apply(ctx: Context): void {
  ctx.provide('store', new StoreClient(ctx.bus, ctx.host.service === 'api' ? API_PATIENCE_MS : undefined))
}
