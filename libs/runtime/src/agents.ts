import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Content } from '@drover/contracts/content'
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
import type {
  AgentHandle,
  Agents,
  FollowOptions,
  InputOptions,
  Sessions,
  StartOptions,
  StartRunOptions,
  StoreClient,
} from '@drover/plugin'
import { derivedId } from '@drover/plugin'
import { effectiveCaller } from '@drover/plugin/caller'

const DEFAULT_CALLER: Caller = { tenant: DEFAULT_TENANT }

async function keyFor(
  store: StoreClient,
  caller: Caller,
  key: string | undefined,
): Promise<string> {
  return key === undefined ? randomUUID() : store.scopedKey(caller, key)
}

class SessionHandle implements AgentHandle {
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

  async send(
    content: Content,
    { key, metadata, tools, mode = 'followup' }: InputOptions & { mode?: InboxMode } = {},
  ): Promise<Accepted> {
    return this.#store.ask(this.session, SendMessage, {
      caller: this.#caller,
      key: await this.#key(key),
      id: this.session.id,
      request: { content, mode, metadata, tools },
    })
  }

  steer(content: Content, options?: InputOptions): Promise<Accepted> {
    return this.send(content, { ...options, mode: 'steer' })
  }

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

  async *follow(options: FollowOptions = {}): AsyncGenerator<(SessionEvent | Delta)[]> {
    const signal = options.signal
      ? AbortSignal.any([options.signal, this.#disposed.signal])
      : this.#disposed.signal
    yield* this.#sessions.follow(await this.#sessions.get(this.session, this.#caller), {
      ...options,
      signal,
    })
  }

  async whenIdle(): Promise<void> {
    const getSession = () =>
      this.#store.ask(this.session, GetSession, { ...this.session, caller: this.#caller })
    const { summary } = await getSession()
    if (summary.state === 'idle') return
    // Poll as well: a session goes idle without a new event if its loop finds nothing to do.
    for (let after = summary.head; ; ) {
      for await (const batch of this.follow({ after, signal: AbortSignal.timeout(1000) })) {
        if (batch.some(({ type }) => type === 'turn/end')) break
      }
      this.#disposed.signal.throwIfAborted()
      const now = (await getSession()).summary
      if (now.state === 'idle') return
      after = now.head
    }
  }

  dispose(): void {
    this.#disposed.abort()
  }

  #key(key: string | undefined): Promise<string> {
    return keyFor(this.#store, this.#caller, key)
  }
}

/** Implements `ctx.agents`. */
class AgentService implements Agents {
  readonly #store: StoreClient
  readonly #sessions: Sessions

  constructor(store: StoreClient, sessions: Sessions) {
    this.#store = store
    this.#sessions = sessions
  }

  async create(request: SessionRequest = {}, options: StartOptions = {}): Promise<AgentHandle> {
    const { directory } = options
    const caller = effectiveCaller(options.caller ?? DEFAULT_CALLER)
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

  resume(id: string, caller: Caller = DEFAULT_CALLER): AgentHandle {
    return new SessionHandle(this.#store, this.#sessions, effectiveCaller(caller), id)
  }

  async run(request: RunRequest, options: StartRunOptions = {}): Promise<RunStatus> {
    const { directory, wait = true, signal } = options
    const caller = effectiveCaller(options.caller ?? DEFAULT_CALLER)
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
  ctx.provide('agents', new AgentService(ctx.store, ctx.sessions))
}
