import { randomUUID } from 'node:crypto'
import { type Context, Service } from '@deepseek-ai/cordis'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { CORE_EVENTS, type EventData, type EventType, EventTypeName, type SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import { refOf, type SessionInfo, type SessionName, type SessionRef } from '@drover/contracts/sessions'
import { AppendEvent, GetSession, type ReadOptions } from '@drover/contracts/store'
import { Registry, type Scope, scopeOf } from '@drover/kernel/scope'
import type { z } from 'zod'
import type { StoreClient } from './store.ts'
import { type TailOptions, Tails } from './tail.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    sessions: Sessions
  }
}

/** A pure fold of a session's log. Mounted in `api`, it is served at `/v1/sessions/:id/projections/:name`. */
export interface Projection<State> {
  name: string
  /** The types that it folds. Naming them spares reading the rest of the log. */
  types?: readonly EventType[]
  initial(): State
  apply(state: State, event: SessionEvent): State
}

/** Reads, follows, projects and appends to sessions' logs, from any service. */
export class Sessions extends Service {
  readonly projections = new Registry<Projection<unknown>>()
  private readonly schemas = new Registry<{ type: string; schema: z.ZodType }>()
  private readonly store: StoreClient
  private readonly tails: Tails

  constructor(ctx: Context) {
    super(ctx, 'sessions')
    this.store = ctx.store
    this.tails = new Tails(ctx.bus, ctx.store)
    ctx.effect(() => this.tails.stop)
  }

  /** Declares an event type. Add it to `SessionEventMap` too, and `append` and readers are typed. */
  define<Type extends EventType>(type: Type, schema: z.ZodType<EventData<Type>>): () => void {
    parseOrThrow(EventTypeName, type, 'INVALID_CONFIG', `the event type "${type}"`)
    if (Object.hasOwn(CORE_EVENTS, type)) throw new DroverError('INVALID_CONFIG', `the event type "${type}" is the runtime's own`)
    return this.schemas.add(this.ctx, { type, schema })
  }

  addProjection<State>(projection: Projection<State>): () => void {
    return this.projections.add(this.ctx, projection)
  }

  /** Returns the data as its schema reads it. Throws unless a plugin has declared the type. */
  check<Type extends EventType>(
    type: Type,
    data: EventData<Type>,
    scope: Scope | undefined = scopeOf(this.ctx),
  ): EventData<Type> {
    const declared = this.schemas.list(scope).findLast((entry) => entry.type === type)
    if (!declared)
      throw new DroverError(
        'INVALID_EVENT',
        `no plugin in ${this.ctx.host.service} has declared the event type "${type}" with ctx.sessions.define`,
      )
    return parseOrThrow(declared.schema, data, 'INVALID_EVENT', type) as EventData<Type>
  }

  /** Resolves with the event's seq once it is committed. A second append with the same `key` adds nothing. */
  async append<Type extends EventType>(
    session: SessionRef,
    type: Type,
    data: EventData<Type>,
    key: string = randomUUID(),
  ): Promise<number> {
    const { seq } = await this.store.ask(session, AppendEvent, {
      session: refOf(session),
      type,
      data: this.check(type, data),
      key,
    })
    return seq
  }

  async get({ tenant, id }: SessionName): Promise<SessionInfo> {
    return (await this.store.ask({ tenant, id }, GetSession, { tenant, id })).info
  }

  read(session: SessionRef, options?: ReadOptions): Promise<SessionEvent[]> {
    return this.store.read(session, options)
  }

  /** Replays the log, then follows it live: each event once and in order, in batches. */
  follow(session: SessionRef, options: TailOptions = {}): AsyncGenerator<(SessionEvent | Delta)[]> {
    return this.tails.follow(session, options)
  }

  async project<State>(session: SessionRef, projection: Projection<State>): Promise<State> {
    let state = projection.initial()
    for await (const page of this.store.pages(session, { types: projection.types && [...projection.types] })) {
      for (const event of page) state = projection.apply(state, event)
    }
    return state
  }
}

export const inject = ['bus', 'store']

export function apply(ctx: Context): void {
  new Sessions(ctx)
}
