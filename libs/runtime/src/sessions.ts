import { randomUUID } from 'node:crypto'
import { type Context, Service } from '@deepseek-ai/cordis'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import {
  CORE_EVENTS,
  type EventData,
  type EventType,
  EventTypeName,
  type SessionEvent,
} from '@drover/contracts/events'
import { Feed } from '@drover/contracts/feeds'
import { Id } from '@drover/contracts/ids'
import type { Delta } from '@drover/contracts/live'
import {
  refOf,
  type SessionInfo,
  type SessionName,
  type SessionRef,
} from '@drover/contracts/sessions'
import { AppendEvent, type Caller, GetSession, type ReadOptions } from '@drover/contracts/store'
import { Registry, type Scope, scopeOf } from '@drover/kernel/scope'
import { z } from 'zod'
import type {} from './redis.ts'
import { AFunction, ASchema, checkRegistration } from './registration.ts'
import type { StoreClient } from './store.ts'
import { type TailOptions, Tails } from './tail.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    sessions: Sessions
  }

  interface Events {
    /** A durable consumer of every event, named for its service and row: see `Consumer`. */
    'session/event'(event: SessionEvent, delivery: EventDelivery): unknown
  }
}

export interface EventDelivery {
  session: SessionInfo
  /** 1, until a handler has thrown on this event. */
  attempt: number
  /** Aborts at the end of the service's drain. */
  signal: AbortSignal
}

/**
 * Gets each event at least once, and in order within a session, whatever restarts: its cursors are in the store.
 * A fork starts at its `session/forked`, since what it inherited has been delivered as its source's.
 */
export interface Consumer<Type extends EventType = EventType> {
  /** Replicas that give the same name share the work. Under a new name it starts afresh. */
  name: string
  types?: readonly Type[]
  /** Where a new name starts: by default, with all that is stored. */
  from?: 'start' | 'now'
  /** After a throw it gets the same event again, in 0.5 s at first and 5 minutes at most. Other sessions go on. */
  handle(event: SessionEvent<Type>, delivery: EventDelivery): unknown
}

/** A pure fold of a session's log. Mounted in `api`, it is served at `/v1/sessions/:id/projections/:name`. */
export interface Projection<State, Type extends EventType = EventType> {
  name: string
  /** The types that it folds. Naming them spares reading the rest of the log. */
  types?: readonly Type[]
  initial(): State
  apply(state: State, event: SessionEvent<Type>): State
}

const Types = z.array(EventTypeName).optional()
const EventShape = z.object({ type: EventTypeName, schema: ASchema })
const ProjectionShape = z.object({ name: Id, types: Types, initial: AFunction, apply: AFunction })
const ConsumerShape = z.object({
  name: Feed.shape.name,
  types: Types,
  from: Feed.shape.from.optional(),
  handle: AFunction,
})

function refuseNamesake(others: readonly { name: string }[], name: string, what: string): void {
  if (others.some((other) => other.name === name))
    throw new DroverError('INVALID_CONFIG', `there is already a ${what} "${name}"`)
}

/** Reads, follows, projects and appends to sessions' logs, from any service. */
export class Sessions extends Service {
  readonly projections = new Registry<Projection<unknown>>()
  readonly consumers = new Registry<Consumer>()
  private readonly schemas = new Registry<{ type: string; schema: z.ZodType }>()
  private readonly store: StoreClient
  private readonly tails: Tails

  constructor(ctx: Context) {
    super(ctx, 'sessions')
    this.store = ctx.store
    this.tails = new Tails(ctx.bus, ctx.store, () => ctx.get('redis')?.client)
    ctx.effect(() => this.tails.stop)
  }

  /** Declares an event type. Add it to `SessionEventMap` too, and `append` and readers are typed. */
  define<Type extends EventType>(type: Type, schema: z.ZodType<EventData<Type>>): () => void {
    checkRegistration(EventShape, { type, schema }, 'event type', type)
    if (Object.hasOwn(CORE_EVENTS, type))
      throw new DroverError('INVALID_CONFIG', `the event type "${type}" is the runtime's own`)
    return this.schemas.add(this.ctx, { type, schema })
  }

  addProjection<State, Type extends EventType = EventType>(
    projection: Projection<State, Type>,
  ): () => void {
    checkRegistration(ProjectionShape, projection, 'projection', projection?.name)
    refuseNamesake(this.projections.own(scopeOf(this.ctx)), projection.name, 'projection')
    return this.projections.add(this.ctx, projection as Projection<unknown>)
  }

  consume<Type extends EventType = EventType>(consumer: Consumer<Type>): () => void {
    checkRegistration(ConsumerShape, consumer, 'consumer', consumer?.name)
    refuseNamesake(this.consumers.own(scopeOf(this.ctx)), consumer.name, 'consumer')
    return this.consumers.add(this.ctx, consumer as Consumer)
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

  /** Resolves with the event's seq once it is committed. A second append of the same type and `key` adds nothing. */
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
      key: `${type} ${key}`,
    })
    return seq
  }

  /** Throws SESSION_NOT_FOUND, also for a session that `caller` may not see. */
  async get({ tenant, id }: SessionName, caller?: Caller): Promise<SessionInfo> {
    return (await this.store.ask({ tenant, id }, GetSession, { tenant, id, caller })).info
  }

  read(session: SessionRef, options?: ReadOptions): Promise<SessionEvent[]> {
    return this.store.read(session, options)
  }

  /** Replays the log, then follows it live: each event once and in order, in batches. */
  follow(session: SessionRef, options: TailOptions = {}): AsyncGenerator<(SessionEvent | Delta)[]> {
    return this.tails.follow(session, options)
  }

  async project<State, Type extends EventType = EventType>(
    session: SessionRef,
    projection: Projection<State, Type>,
  ): Promise<State> {
    let state = projection.initial()
    for await (const page of this.store.pages(session, {
      types: projection.types && [...projection.types],
    })) {
      for (const event of page) state = projection.apply(state, event as SessionEvent<Type>)
    }
    return state
  }
}

export const inject = ['bus', 'store']

export function apply(ctx: Context): void {
  new Sessions(ctx)
}
