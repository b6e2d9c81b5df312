import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Content, Metadata } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import { DEFAULT_TENANT } from '@drover/contracts/ids'
import type { Delta } from '@drover/contracts/live'
import type { InboxMode, RunRequest, RunStatus, SessionRequest } from '@drover/contracts/runs'
import type { SessionName } from '@drover/contracts/sessions'
import {
  type Accepted,
  type Caller,
  Cancel,
  CreateSession,
  GetSession,
  SendMessage,
  StartRun,
} from '@drover/contracts/store'
import { derivedId } from '@drover/plugin'
import { effectiveCaller } from '@drover/plugin/caller'
import type { Sessions } from './sessions.ts'
import type { StoreClient } from './store.ts'
import type { TailOptions } from './tail.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    agents: Agents
  }
}

export interface InputOptions {
  /** An idempotency key. A repeat with the same key changes nothing. */
  key?: string
  metadata?: Metadata
}

export interface StartOptions {
  /** By default, the tenant `default` and no principal. With an `owner` it is an end user, who reaches only what it owns. */
  caller?: Caller
  key?: string
  /** Binds a new session to a directory of this machine. */
  directory?: string
}

export const ANYONE: Caller = { tenant: DEFAULT_TENANT }

export { derivedId }

export function scopedKey(store: StoreClient, caller: Caller, key: string): Promise<string> {
  return store.scopedKey(caller, key)
}

async function keyFor(
  store: StoreClient,
  caller: Caller,
  key: string | undefined,
): Promise<string> {
  return key === undefined ? randomUUID() : store.scopedKey(caller, key)
}

/** A client of one session. It holds none of its state, so any number may exist, in any process. */
export class AgentHandle {
  readonly session: SessionName
  readonly #caller: Caller
  readonly #store: StoreClient
  readonly #sessions: Sessions
  readonly #disposed = new AbortController()

  constructor(store: StoreClient, sessions: Sessions, caller: Caller, id: string) {
    this.session = { tenant: caller.tenant, id }
    this.#caller = caller
    this.#store = store
    this.#sessions = sessions
  }

  /** Resolves once the message is committed. It waits for the next turn, unless `mode` says otherwise. */
  async send(
    content: Content,
    { key, metadata, mode = 'followup' }: InputOptions & { mode?: InboxMode } = {},
  ): Promise<Accepted> {
    return this.#store.ask(this.session, SendMessage, {
      caller: this.#caller,
      key: await this.#key(key),
      id: this.session.id,
      request: { content, mode, metadata },
    })
  }

  /** The message enters at the next step, or starts a turn. */
  steer(content: Content, options?: InputOptions): Promise<Accepted> {
    return this.send(content, { ...options, mode: 'steer' })
  }

  /** The message enters at the next step, and starts nothing. */
  inject(content: Content, options?: InputOptions): Promise<Accepted> {
    return this.send(content, { ...options, mode: 'inject' })
  }

  async cancel({ key }: Pick<InputOptions, 'key'> = {}): Promise<Accepted> {
    return this.#store.ask(this.session, Cancel, {
      caller: this.#caller,
      key: await this.#key(key),
      id: this.session.id,
    })
  }

  /** Replays the log and then follows it, in batches, until `signal` aborts or the handle is disposed of. */
  async *follow(options: TailOptions = {}): AsyncGenerator<(SessionEvent | Delta)[]> {
    const signal = options.signal
      ? AbortSignal.any([options.signal, this.#disposed.signal])
      : this.#disposed.signal
    yield* this.#sessions.follow(await this.#sessions.get(this.session, this.#caller), {
      ...options,
      signal,
    })
  }

  /** Resolves once no turn is open and none is owed. */
  async whenIdle(): Promise<void> {
    const look = () =>
      this.#store.ask(this.session, GetSession, { ...this.session, caller: this.#caller })
    const { summary } = await look()
    if (summary.state === 'idle') return
    // A session can also go idle without a new event, when its loop finds nothing to do.
    for (let after = summary.head; ; ) {
      for await (const batch of this.follow({ after, signal: AbortSignal.timeout(1000) })) {
        if (batch.some(({ type }) => type === 'turn/end')) break
      }
      this.#disposed.signal.throwIfAborted()
      const now = (await look()).summary
      if (now.state === 'idle') return
      after = now.head
    }
  }

  /** Ends this handle's waits. The session goes on. */
  dispose(): void {
    this.#disposed.abort()
  }

  #key(key: string | undefined): Promise<string> {
    return keyFor(this.#store, this.#caller, key)
  }
}

/** How any protocol drives agents, whichever loop serves them. */
export class Agents {
  readonly #store: StoreClient
  readonly #sessions: Sessions

  constructor(store: StoreClient, sessions: Sessions) {
    this.#store = store
    this.#sessions = sessions
  }

  async create(request: SessionRequest = {}, options: StartOptions = {}): Promise<AgentHandle> {
    const { directory } = options
    const caller = effectiveCaller(options.caller ?? ANYONE)
    const key = await keyFor(this.#store, caller, options.key)
    const id = request.id ?? derivedId(`session ${key}`, key)
    await this.#store.ask({ tenant: caller.tenant, id }, CreateSession, {
      caller,
      key,
      id,
      request,
      directory,
    })
    return this.resume(id, caller)
  }

  /** Makes no call: a session that does not exist fails the handle's first one. */
  resume(id: string, caller: Caller = ANYONE): AgentHandle {
    return new AgentHandle(this.#store, this.#sessions, effectiveCaller(caller), id)
  }

  /** Resolves with the outcome or, with `wait: false`, once the request is committed. `signal` ends the wait, never the run. */
  async run(
    request: RunRequest,
    options: StartOptions & { wait?: boolean; signal?: AbortSignal } = {},
  ): Promise<RunStatus> {
    const { directory, wait = true, signal } = options
    const caller = effectiveCaller(options.caller ?? ANYONE)
    const key =
      options.key === undefined ? undefined : await this.#store.scopedKey(caller, options.key)
    const id = request.id ?? (key === undefined ? randomUUID() : derivedId(`run ${key}`, key))
    const session = request.session ?? derivedId(`session of ${id}`, id)
    return this.#store.ask(
      { tenant: caller.tenant, id: session },
      StartRun,
      { caller, key, id, session, request, directory, wait },
      signal,
    )
  }
}

export const inject = ['store', 'sessions']

export function apply(ctx: Context): void {
  ctx.provide('agents', new Agents(ctx.store, ctx.sessions))
}
