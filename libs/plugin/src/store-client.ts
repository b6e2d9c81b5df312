import type { SessionEvent } from '@drover/contracts/events'
import type { Method } from '@drover/contracts/rpc'
import type { SessionName, SessionRef } from '@drover/contracts/sessions'
import type { Caller, EventPage, ReadOptions } from '@drover/contracts/store'
import type { Lease } from '@drover/kernel/byte-budget'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** The client of session-store. Available in every service. */
    store: StoreClient
  }
}

/**
 * The client of session-store. During an end user's request to `api`, every call is made as that
 * user. If the store is unavailable, `api` retries for 5 seconds. Other services keep retrying.
 */
export interface StoreClient {
  /**
   * Calls a method of session-store. Calls about the same session go to the same replica, which has
   * that session's ledger cached.
   */
  ask<Params, Result>(
    about: SessionName | undefined,
    method: Method<Params, Result>,
    params: Params,
    signal?: AbortSignal,
  ): Promise<Result>
  /** Loads all matching events into memory. */
  read(session: SessionRef, options?: ReadOptions, signal?: AbortSignal): Promise<SessionEvent[]>
  /** Yields the matching events a page at a time. `options.limit` is the size of a page. */
  pages(
    session: SessionRef,
    options?: ReadOptions,
    signal?: AbortSignal,
  ): AsyncGenerator<SessionEvent[]>
  /** Reads one page as JSON text, for a reader that forwards events without parsing them. */
  page(session: SessionRef, options: ReadOptions, signal?: AbortSignal): Promise<EventPage>
  /** Returns one of a session's blobs, in base64. */
  blob(session: SessionRef, blob: string, signal?: AbortSignal): Promise<string>
  /**
   * Returns a client that acquires `lease` before it loads a large page. The lease covers that page
   * or, for a reader that keeps all that it reads, the whole `range`.
   */
  metered(lease: Lease | undefined, keeps?: 'page' | 'range'): StoreClient
  /**
   * Makes an end user's idempotency key unique in the tenant, so that two users may send the same
   * key. Returns the key unchanged if it is already scoped, or the caller is not an end user.
   */
  scopedKey(caller: Caller, key: string): Promise<string>
}
