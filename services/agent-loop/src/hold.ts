import { isDeepStrictEqual } from 'node:util'
import type { Agent } from '@drover/contracts/agent'
import { type EventDraft, type SessionEvent, stamp } from '@drover/contracts/events'
import { DEFAULT_POOL } from '@drover/contracts/ids'
import type { Route } from '@drover/contracts/llm'
import { refOf, type SessionInfo } from '@drover/contracts/sessions'
import {
  Decide,
  GetHeads,
  type NextStep,
  type ReadOptions,
  type Release,
} from '@drover/contracts/store'
import type { CatalogTool } from '@drover/contracts/tools'
import type { Wait } from '@drover/contracts/waiting'
import type { Wake } from '@drover/contracts/work'
import type { Lease } from '@drover/kernel/byte-budget'
import type { Scope } from '@drover/kernel/scope'
import type { HeldSession, ModelAttempt } from '@drover/plugin'
import type { RuntimeContext } from '@drover/runtime/context'
import { loadConversation } from '@drover/runtime/history'
import { addToChecksum } from '@drover/session/checksum'
import type { Conversation } from '@drover/session/conversation'
import { memoryBytes } from '@drover/session/size'
import { headerIn, stateAtTurnEnd } from '@drover/session/snapshot'
import type { TurnState } from '@drover/session/state'
import { fold, type LoopState } from '@drover/session/state'
import { callerToolsOf } from './caller-tools.ts'
import { GatewayLink, type Position } from './gateway-link.ts'

export type HoldServices = Pick<RuntimeContext, 'bus' | 'store' | 'roster' | 'catalog' | 'log'> & {
  /**
   * This session's share of the memory limit. `store` acquires it before a large read. It is
   * released after the next model call, when the events that were read have gone to the gateway.
   */
  lease?: Lease
}

/** Up to this many events are folded without a snapshot, because that takes fewer reads. */
const SHORT_LOG = 32
/** Above this, the events in notices are not buffered, and `take` reads them from the store. */
const MAX_ARRIVED_BYTES = 1024 * 1024

/** Tracks how much of a session's log the loop has read, and calls the store and the gateway. */
export class Hold implements HeldSession {
  readonly info: SessionInfo
  agent: Agent
  readonly refreshAgent: HeldSession['refreshAgent']
  readonly scope: Scope | undefined
  held = true
  draining = false
  waitsFor: Wait | undefined
  /** Called when the store has recorded this loop as the holder, or has refused it. */
  onAnswer: (() => void) | undefined
  readonly #services: HoldServices
  /** The seq of the last `turn/end` at the time of the wake-up, or 0. */
  readonly #ended: number
  /** The seq of the last `compaction/applied`, or 0. */
  #checkpoint: number
  /** The last seq that the driver has seen. */
  #head: number
  /** The last seq that is known to exist. */
  #known = 0
  /**
   * The log's checksum at the wake-up's position or at `#head`, whichever is later. A commit
   * succeeds only if the stored log has the same checksum.
   */
  #position: Position
  #arrived: SessionEvent[] = []
  #arrivedBytes = 0
  /** Resolves the pending `changed()`. */
  #notify: ((changed: boolean) => void) | undefined
  #gateway: GatewayLink
  #route: Route | undefined
  #storeCalls = 0
  #catalogCalls = 0

  constructor(
    wake: Wake,
    { agent, scope }: { agent: Agent; scope?: Scope },
    services: HoldServices,
  ) {
    this.info = wake.session
    this.agent = agent
    if (this.info.stored || this.info.parent?.stored)
      this.refreshAgent = async (version) => {
        const current = await services.roster.configOf(this.info.agent, this.info, version)
        // The agent's tools and parts of its prompt are cached by its identity.
        if (!isDeepStrictEqual(current, this.agent)) this.agent = current
      }
    this.scope = scope
    this.#services = services
    this.#ended = wake.ended ?? 0
    this.#checkpoint = wake.checkpoint
    this.#head = Math.max(0, wake.checkpoint - 1)
    this.#position = { seq: wake.head, checksum: wake.checksum ?? 0 }
    this.#gateway = new GatewayLink(
      services,
      this.#head > 0 ? this.#position : { seq: 0, checksum: 0 },
    )
    this.receive(wake)
  }

  get hasNews(): boolean {
    return this.#known > this.#head
  }

  /** What the session waits for now. Undefined while it waits for tool calls. */
  get wait(): Wait | undefined {
    const kind = this.#gateway.waitsFor
    if (kind === 'model')
      return { kind, name: this.#route && `${this.#route.provider}/${this.#route.model}` }
    if (kind) return { kind, name: kind === 'agent' ? this.info.agent : undefined }
    if (this.#storeCalls > 0) return { kind: 'store' }
    return this.#catalogCalls > 0
      ? { kind: 'pool', name: this.agent.pool ?? DEFAULT_POOL }
      : this.waitsFor
  }

  /** Handles a wake-up or a notice, which gives the log's head and may carry its newest events. */
  receive({ head, events, checksum }: Pick<Wake, 'head' | 'events' | 'checksum'>): void {
    const position = this.#position
    if (head === position.seq && (checksum ?? position.checksum) !== position.checksum)
      this.#restart()
    if (!this.held) return
    // Either the log has lost events or the notice is late. Only the store can say which.
    if (head < position.seq) void this.#restartIfShorter(position.seq)
    this.#known = Math.max(this.#known, head)
    if (!this.hasNews) return
    this.#arrivedBytes += memoryBytes(events)
    if (this.#arrivedBytes <= MAX_ARRIVED_BYTES)
      for (const event of events) this.#arrived.push(event)
    this.#notify?.(true)
  }

  drain(): void {
    this.draining = true
    if (this.#gateway.waitsFor === 'agent') this.#gateway.abort()
    this.#notify?.(true)
  }

  abortModelCall(): void {
    this.#gateway.abort()
  }

  async state(): Promise<LoopState> {
    const isLong = this.#ended - this.#checkpoint > SHORT_LOG
    const start = isLong
      ? await stateAtTurnEnd(this.#ended, (range) => this.#read(range))
      : undefined
    if (start) {
      this.#head = start.head
      this.#route = start.header?.route
      this.#gateway = new GatewayLink(this.#services, this.#position)
    }
    return fold(await this.take(), start)
  }

  async take(): Promise<SessionEvent[]> {
    const news: SessionEvent[] = []
    for (const event of this.#arrived.splice(0))
      if (event.seq === this.#head + news.length + 1) news.push(event)
    this.#arrivedBytes = 0
    const [after, until] = [this.#head + news.length, this.#known]
    const all = after < until ? news.concat(await this.#read({ after })) : news
    // The log is shorter than it was: the session was deleted, or the database lost events.
    if (this.#head + all.length < until) {
      await this.#restartIfShorter(until)
      this.#release()
      return []
    }
    const starts = this.#head + 1 === this.#checkpoint
    this.#advance(all)
    return starts && all[0]?.type === 'compaction/applied'
      ? [...(await this.#pendingAt(all[0])), ...all]
      : all
  }

  conversation(): Promise<Conversation> {
    return this.#ask(
      loadConversation(this.#services.store, this.info, {
        checkpoint: this.#checkpoint,
        until: this.#head,
      }),
    )
  }

  changed(ms?: number): Promise<boolean> {
    if (this.hasNews) return Promise.resolve(true)
    return new Promise((resolve) => {
      const timer = ms === undefined ? undefined : setTimeout(resolve, ms, false)
      this.#notify = (changed) => {
        clearTimeout(timer)
        resolve(changed)
      }
    })
  }

  async commit(
    events: readonly EventDraft[],
    release?: Release,
    next?: NextStep,
  ): Promise<string | undefined> {
    if (this.hasNews || !this.held) return undefined
    const basedOn = this.#head
    const decision = {
      session: refOf(this.info),
      basedOn,
      checksum: this.#position.checksum,
      events: events as EventDraft[],
      release,
      next,
    }
    const result = await this.#ask(this.#services.store.ask(this.info, Decide, decision))
    // A conflict writes nothing, so the store may not know yet that this loop holds the session.
    if (result.status !== 'conflict') this.onAnswer?.()
    if (result.status === 'conflict') {
      if (result.head > basedOn) this.receive({ head: result.head, events: result.missed })
      else this.#restart()
    }
    if (result.status === 'superseded' || (result.status === 'committed' && release))
      this.held = false
    if (result.status !== 'committed') return undefined
    if (!release) this.#advance(stamp(events, this.info.id, basedOn, result.time))
    const { claims } = result
    if (claims && !release) this.receive({ head: this.#head + claims.length, events: claims })
    return result.time
  }

  callModel(attempt: Parameters<HeldSession['callModel']>[0]): ModelAttempt {
    const call = this.#gateway.call(this.#position, {
      session: this.info,
      checkpoint: this.#checkpoint,
      ...attempt,
    })
    const { lease } = this.#services
    if (lease?.held && !attempt.purpose) void call.reply.then(lease.release)
    return call
  }

  async tools(turn?: TurnState): Promise<readonly CatalogTool[]> {
    this.#catalogCalls++
    try {
      const callers = turn && callerToolsOf(this.info, turn, this.agent)
      return await this.#services.catalog.toolsOf(this.agent, this.scope, callers)
    } finally {
      this.#catalogCalls--
    }
  }

  async #ask<Result>(call: Promise<Result>): Promise<Result> {
    this.#storeCalls++
    try {
      return await call
    } finally {
      this.#storeCalls--
    }
  }

  #read(options: ReadOptions): Promise<SessionEvent[]> {
    return this.#ask(this.#services.store.read(this.info, options))
  }

  /** Reads the inbox messages that were waiting at a checkpoint, which holds only their seqs. */
  async #pendingAt({ data }: SessionEvent<'compaction/applied'>): Promise<SessionEvent[]> {
    const { inbox } = data.checkpoint
    const [first] = inbox
    return first
      ? this.#read({ after: first - 1, until: inbox.at(-1), types: ['inbox/added'] })
      : []
  }

  #advance(events: readonly SessionEvent[]): void {
    for (const event of events) {
      this.#head = event.seq
      if (event.seq > this.#position.seq)
        this.#position = {
          seq: event.seq,
          checksum: addToChecksum(this.#position.checksum, [event]),
        }
      if (event.type === 'compaction/applied') this.#checkpoint = event.seq
      this.#route = headerIn(event)?.route ?? this.#route
      this.#gateway.add(event)
    }
  }

  async #restartIfShorter(seq: number): Promise<void> {
    const { store, log } = this.#services
    const { uid, tenant, id } = this.info
    try {
      if (((await store.ask(this.info, GetHeads, { uids: [uid] }))[uid] ?? seq) < seq)
        this.#restart()
    } catch (err) {
      log.warn({ err, tenant, session: id }, "the end of a session's log could not be checked")
    }
  }

  /**
   * Releases a session whose stored log differs from what this loop has seen. Its work is still
   * pending in the store, which sends a new wake-up.
   */
  #restart(): void {
    if (!this.held) return
    this.#services.log.warn(
      { tenant: this.info.tenant, session: this.info.id, seen: this.#position.seq },
      'the database has lost events of this session, as after a failover to an asynchronous replica. It goes on from the log as it now is',
    )
    this.#release()
  }

  #release(): void {
    this.held = false
    this.#known = 0
    this.#notify?.(true)
  }
}
