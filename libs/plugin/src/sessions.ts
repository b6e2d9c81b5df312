import type { EventData, EventType, SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import type { SessionInfo, SessionName, SessionRef } from '@drover/contracts/sessions'
import type { Caller, ReadOptions } from '@drover/contracts/store'
import type { Lease } from '@drover/kernel/byte-budget'
import type { z } from 'zod'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Reads and appends to sessions' logs. Available in every service. */
    sessions: Sessions
  }

  interface Events {
    /** Receives every event, as a `Consumer` that is named after the service and the row. */
    'session/event'(event: SessionEvent, delivery: EventDelivery): unknown
  }
}

/**
 * Reads, follows, projects and appends to sessions' logs. A method that registers something returns
 * a function that removes it. Unloading the plugin removes it too.
 *
 * @example
 * ctx.sessions.consume({
 *   name: 'audit',
 *   types: ['tool/result'],
 *   handle: (event, { session }) => ctx.log.info({ session: session.id }, event.data.callId),
 * })
 */
export interface Sessions {
  /** Throws SESSION_NOT_FOUND if the session does not exist, or `caller` may not see it. */
  get(session: SessionName, caller?: Caller): Promise<SessionInfo>
  /** Loads all matching events into memory. For a long log, prefer `ctx.store.pages`. */
  read(session: SessionRef, options?: ReadOptions): Promise<SessionEvent[]>
  /** Yields batches of past and then live events. Each event arrives once, in order. */
  follow(session: SessionRef, options?: FollowOptions): AsyncGenerator<(SessionEvent | Delta)[]>
  /** Runs a projection over a session's log, and returns the final state. */
  project<State, Type extends EventType = EventType>(
    session: SessionRef,
    projection: Projection<State, Type>,
  ): Promise<State>
  /**
   * Appends an event whose type was declared with `define`, and resolves with its seq once it is
   * committed. Appending again with the same type and `key` adds nothing.
   */
  append<Type extends EventType>(
    session: SessionRef,
    type: Type,
    data: EventData<Type>,
    key?: string,
  ): Promise<number>
  /** Declares an event type. To type its data, also add it to the interface `SessionEventMap`. */
  define<Type extends EventType>(type: Type, schema: z.ZodType<EventData<Type>>): () => void
  /** In `api`, serves a projection at `/v1/sessions/:id/projections/:name`. */
  addProjection<State, Type extends EventType = EventType>(
    projection: Projection<State, Type>,
  ): () => void
  /** Registers a durable consumer of every session's events. */
  consume<Type extends EventType = EventType>(consumer: Consumer<Type>): () => void
}

/** Options for following a session's log. */
export interface FollowOptions {
  /** Start after this seq. Default 0, the start of the log. */
  after?: number
  /**
   * Also yield deltas: live reply text and tool progress. A reply's text starts at its first
   * character, and arrives in order with the events. Default false.
   */
  deltas?: boolean
  /** Ends the iteration. */
  signal?: AbortSignal
  /**
   * Limits the memory of a slow reader. The lease is held while the reader has a large batch. With
   * a lease, each batch is emptied when the reader asks for the next one.
   */
  lease?: Lease
}

/** A pure function that folds a session's events into a state. */
export interface Projection<State, Type extends EventType = EventType> {
  name: string
  /** The event types to fold. Listing them avoids reading the rest of the log. Default all. */
  types?: readonly Type[]
  initial(): State
  apply(state: State, event: SessionEvent<Type>): State
}

/**
 * Receives each event at least once, and in order within a session. Its cursors are in the store,
 * so it survives restarts. A fork is delivered from its `session/forked` event, because the earlier
 * events were delivered for the source session.
 */
export interface Consumer<Type extends EventType = EventType> {
  /** Replicas that use the same name share the work. A new name gets new cursors. */
  name: string
  /** The event types to receive. Default all. */
  types?: readonly Type[]
  /** Where a new name starts reading. The default, `start`, delivers every stored event. */
  from?: 'start' | 'now'
  /** Also receive the events of reruns. Default false. */
  reruns?: boolean
  /**
   * If this throws, the event is delivered again after a delay that grows from 0.5 seconds to 5
   * minutes, or after a `DroverError`'s longer `retryAfterMs`. Other sessions are not held up.
   */
  handle(event: SessionEvent<Type>, delivery: EventDelivery): unknown
}

/** The circumstances in which a consumer receives an event. */
export interface EventDelivery {
  session: SessionInfo
  /** 1 at first. It increases each time that the handler throws on this event. */
  attempt: number
  /** Aborts when the service is stopping and its drain has timed out. */
  signal: AbortSignal
}
