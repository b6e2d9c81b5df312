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
import type { Consumer, FollowOptions, Projection, Sessions, StoreClient } from '@drover/plugin'
import { z } from 'zod'
import { AFunction, ASchema, checkRegistration } from './registration.ts'
import { Tails } from './tail.ts'

const Types = z.array(EventTypeName).optional()
const EventShape = z.object({ type: EventTypeName, schema: ASchema })
const ProjectionShape = z.object({ name: Id, types: Types, initial: AFunction, apply: AFunction })
const ConsumerShape = z.object({
  name: Feed.shape.name,
  types: Types,
  from: Feed.shape.from.optional(),
  reruns: z.boolean().optional(),
  handle: AFunction,
})

function refuseDuplicate(others: readonly { name: string }[], name: string, what: string): void {
  if (others.some((other) => other.name === name))
    throw new DroverError('INVALID_CONFIG', `there is already a ${what} "${name}"`)
}

/** Implements `ctx.sessions`. */
export class SessionService extends Service implements Sessions {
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
    refuseDuplicate(this.projections.own(scopeOf(this.ctx)), projection.name, 'projection')
    return this.projections.add(this.ctx, projection as Projection<unknown>)
  }

  consume<Type extends EventType = EventType>(consumer: Consumer<Type>): () => void {
    checkRegistration(ConsumerShape, consumer, 'consumer', consumer?.name)
    refuseDuplicate(this.consumers.own(scopeOf(this.ctx)), consumer.name, 'consumer')
    return this.consumers.add(this.ctx, consumer as Consumer)
  }

  /** Parses an event's data. Throws INVALID_EVENT if it is invalid, or its type is not declared. */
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

  async get({ tenant, id }: SessionName, caller?: Caller): Promise<SessionInfo> {
    return (await this.store.ask({ tenant, id }, GetSession, { tenant, id, caller })).info
  }

  read(session: SessionRef, options?: ReadOptions): Promise<SessionEvent[]> {
    return this.store.read(session, options)
  }

  follow(
    session: SessionRef,
    options: FollowOptions = {},
  ): AsyncGenerator<(SessionEvent | Delta)[]> {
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
  new SessionService(ctx)
}
