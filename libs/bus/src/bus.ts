import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError, hasCode } from '@drover/contracts/errors'
import type { ServiceName } from '@drover/contracts/ids'
import { LIMITS } from '@drover/contracts/limits'
import type { Frame, Method, Presence, QueuedCall } from '@drover/contracts/rpc'
import type { SessionRef } from '@drover/contracts/sessions'
import {
  type Address,
  laneAt,
  type Queue,
  queues,
  STREAMS,
  serviceAt,
  subjects,
} from '@drover/contracts/subjects'
import { type JetStreamManager, jetstreamManager } from '@nats-io/jetstream'
import { Calls, type OpenCall } from './calls.ts'
import type { Connection } from './connection.ts'
import { Consumer, type ConsumerOptions } from './consumer.ts'
import { encodeWork, isShutOut } from './formats.ts'
import { type Handler, Handlers } from './handlers.ts'
import { PRESENCE_MS, ReplicaSet } from './replicas.ts'
import { Wire } from './wire.ts'

export interface AskOptions {
  /** Calls with the same key go to the same replica for as long as it is live. */
  key?: string
  /** The one replica to call. */
  to?: Address
  /** How long to retry while the service is unavailable, in milliseconds. Default: no limit. */
  retryForMs?: number
  signal?: AbortSignal
}

/** The work queues of one lane. */
export interface WorkQueues {
  wake: Queue
  model: Queue
  tools(pool: string): Queue
}

function workQueues(lane: string): WorkQueues {
  return {
    wake: queues.wake(lane),
    model: queues.model(lane),
    tools: (pool) => queues.tools(lane, pool),
  }
}

const QUEUE_CHECK_MS = 2000
const SLOW_PROBE_MS = 20

/** One replica's NATS connection and RPC endpoint. */
export class Bus {
  readonly connection: Connection
  readonly address: Address
  readonly #lane: string
  /** The work queues that this process publishes to and consumes from. */
  readonly queues: WorkQueues
  /** The pools that this worker serves. Its heartbeat names them. */
  pools: string[] | undefined
  readonly #problems: (() => string[]) | undefined
  readonly #wire: Wire
  readonly #calls: Calls
  readonly #handlers: Handlers
  readonly #replicaSets = new Map<ServiceName, ReplicaSet>()
  readonly #startedAt = new Date().toISOString()
  readonly #timer = setInterval(() => this.#tick(), PRESENCE_MS)
  #manager: Promise<JetStreamManager> | undefined
  #phase: 'starting' | 'serving' | 'paused' | 'leaving' | 'closed' = 'starting'

  /** `problems` returns why this replica is not ready, for its heartbeat. */
  constructor(connection: Connection, lane: string, problems?: () => string[]) {
    this.#problems = problems
    this.connection = connection
    this.address = connection.address
    this.#lane = lane
    this.queues = workQueues(lane)
    this.#wire = new Wire(connection, (from, frame) => {
      if (frame[0] === 'call') void this.#handlers.run(from, frame[1], frame[2], frame[3])
      else if (frame[0] === 'abort') this.#handlers.abort(from, frame[1])
      else this.#calls.receive(from, frame)
    })
    this.#calls = new Calls(connection, this.#wire, (peer) =>
      this.#replicaSets.get(serviceAt(peer))?.drop(peer),
    )
    this.#handlers = new Handlers(connection, this.#wire)
    connection.subscribe(subjects.rollCall(lane, serviceAt(this.address)), () => this.#announce())
  }

  /** Serves a method. Returns a function that stops serving it. */
  serve<Params, Result>(
    method: Method<Params, Result>,
    handle: Handler<Params, Result>,
  ): () => void {
    return this.#handlers.add(method, handle)
  }

  /** Calls a live replica, and retries on another if it is lost. The method must be idempotent. */
  async ask<Params, Result>(
    method: Method<Params, Result>,
    params: Params,
    options: AskOptions = {},
  ): Promise<Result> {
    const { key = this.address, retryForMs = Infinity, signal } = options
    const replicas = this.replicas(method.service)
    let deadline: number | undefined
    for (let failures = 0; ; failures++) {
      signal?.throwIfAborted()
      const peer = options.to ?? replicas.pick(key)
      const askedAt = Date.now()
      try {
        if (!peer)
          throw new DroverError(
            'UNAVAILABLE',
            this.connection.connected ? `no ${method.service} is ready` : 'NATS is unreachable',
          )
        const call = this.call(peer, method, params)
        if (!signal) return await call.result
        signal.addEventListener('abort', call.abort)
        return await call.result.finally(() => signal.removeEventListener('abort', call.abort))
      } catch (error) {
        // A call that ran for longer than the retry period was a long wait, so restart the period.
        if (deadline === undefined || Date.now() - askedAt > retryForMs)
          deadline = Date.now() + retryForMs
        if (!hasCode(error, 'UNAVAILABLE') || this.#phase === 'closed' || Date.now() >= deadline)
          throw error
        if (!peer) await replicas.discover()
        else if (failures > 0) await sleep(Math.min(50 * failures, 500))
      }
    }
  }

  /** Calls one replica, without retries. */
  call<Params, Result>(
    peer: Address,
    { name }: Method<Params, Result>,
    params: Params,
  ): OpenCall<Result> {
    return this.#calls.open(peer, (id) => {
      if (this.#phase === 'closed') throw new DroverError('UNAVAILABLE', 'this process is stopping')
      this.#wire.send(peer, ['call', id, name, params])
    })
  }

  /**
   * Sends a call at most once, and expects no reply. `onUndelivered` runs only if it is certain that
   * the peer did not get it.
   */
  tell<Params>(
    peer: Address,
    { name }: Method<Params, void>,
    params: Params,
    onUndelivered?: () => void,
  ): void {
    const frame: Frame = ['call', 0, name, params]
    if (onUndelivered) this.#wire.sendTracked(peer, frame, onUndelivered)
    else this.#wire.send(peer, frame)
  }

  /**
   * Puts work on a queue or, if it is large, a reference to it. JetStream may lose the message, so
   * the sender must be able to detect that.
   */
  enqueue<Work>(queue: Queue, session: SessionRef, work: Work, reference: () => Work): void {
    const bytes = Buffer.from(encodeWork(work))
    const fits = bytes.length <= Math.min(LIMITS.inlineBytes, this.connection.maxPayload)
    this.connection.publish(subjects.work(queue, session), fits ? bytes : encodeWork(reference()))
  }

  /**
   * Sends a call through a work queue. Until a consumer takes it, it is sent again if the queue is
   * found empty, or if a replica that may have just received it disconnects. That is faster than
   * the queue's ack timeout.
   */
  callQueued<Params extends { session: SessionRef }, Result>(
    queue: Queue,
    { name, service }: Method<Params, Result>,
    params: Params,
    reference: () => Params,
  ): OpenCall<Result> {
    const send = (id: number): void =>
      this.enqueue<QueuedCall>(queue, params.session, [this.address, id, name, params], () => [
        this.address,
        id,
        name,
        reference(),
      ])
    const call = this.#calls.open<Result>(undefined, send)
    const consumers = new Set(this.replicas(service).members.map(({ address }) => address))
    for (const consumer of consumers) this.watch(consumer, queue.ackWaitMs)
    const stopListening = this.onAbsent((peer) => {
      if (consumers.delete(peer) && consumers.size > 0 && this.#calls.isQueued(call.id))
        send(call.id)
    })
    const timer = setInterval(async () => {
      if (!this.#calls.isQueued(call.id)) return clearInterval(timer)
      const info = await (await this.jetStream()).consumers
        .info(STREAMS.work, queue.consumer)
        .catch(() => undefined)
      if (info?.num_pending === 0 && this.#calls.isQueued(call.id)) send(call.id)
    }, QUEUE_CHECK_MS)
    const result = call.result.finally(() => {
      clearInterval(timer)
      stopListening()
    })
    return { ...call, result }
  }

  /** The work queues of the process at `address`. Each `drover run` has its own. */
  queuesOf(address: Address): WorkQueues {
    return address === this.address ? this.queues : workQueues(laneAt(address))
  }

  /** How many messages are waiting on each of this process's work queues. */
  async queueDepths(): Promise<{ name: string; waiting: number }[]> {
    const consumers = await Array.fromAsync((await this.jetStream()).consumers.list(STREAMS.work))
    const prefix = `${this.#lane}-`
    return consumers
      .filter(({ name }) => name.startsWith(prefix))
      .map(({ name, num_pending }) => ({ name: name.slice(prefix.length), waiting: num_pending }))
  }

  /** Tells the loops that a pool's tool catalog has changed. */
  announceCatalogChange(): void {
    this.connection.publish(subjects.catalogChanged(this.#lane), '')
  }

  /** Returns a function that removes the listener. */
  onCatalogChange(listener: () => void): () => void {
    return this.connection.subscribe(subjects.catalogChanged(this.#lane), listener)
  }

  take(options: ConsumerOptions): Consumer {
    return new Consumer(this.connection, options)
  }

  /** Serves the calls that `callQueued` puts on a queue. */
  takeCalls(queue: Queue, slots: number): Consumer {
    return this.take({
      queue,
      slots,
      handle: (delivery) => {
        const [from, id, name, params] = delivery.json<QueuedCall>()
        this.#wire.send(from, ['taken', id])
        // Tell the caller who has the call before the ack removes it from the queue.
        this.connection.flush()
        delivery.ack()
        return this.#handlers.run(from, id, name, params)
      },
    })
  }

  /**
   * Pings a peer. `absent` is certain: it has disconnected, or an upgrade has excluded it. `silent`
   * means a timeout, which either side may have caused.
   */
  async probe(peer: Address, timeoutMs: number): Promise<'alive' | 'absent' | 'silent'> {
    if (isShutOut(this.address, peer)) return 'absent'
    const absence = Promise.withResolvers<'absent'>()
    // A peer that dies after it receives the ping never answers, so also listen for its absence.
    const stopListening = this.onAbsent((address) => address === peer && absence.resolve('absent'))
    const slow = setTimeout(() => this.watch(peer, timeoutMs), SLOW_PROBE_MS)
    const answer = await Promise.race([this.#calls.ping(peer, [], timeoutMs), absence.promise])
    clearTimeout(slow)
    stopListening()
    return Array.isArray(answer) ? 'alive' : answer
  }

  /** Calls `listener` whenever a peer is found absent. Returns a function that removes it. */
  onAbsent(listener: (peer: Address) => void): () => void {
    return this.#wire.onAbsent(listener)
  }

  /** For the next `ms` milliseconds, `onAbsent` promptly reports if this peer disconnects. */
  watch(peer: Address, ms: number): void {
    this.#wire.watch(peer, ms)
  }

  replicas(service: ServiceName): ReplicaSet {
    let replicas = this.#replicaSets.get(service)
    if (!replicas) {
      replicas = new ReplicaSet(this.connection, this.#lane, service)
      this.#replicaSets.set(service, replicas)
    }
    return replicas
  }

  /** Resolves once a replica of the service is accepting work, or this replica is stopping. */
  async awaitService(service: ServiceName): Promise<void> {
    const replicas = this.replicas(service)
    while (replicas.members.length === 0 && this.#phase !== 'leaving' && this.#phase !== 'closed')
      await replicas.discover()
  }

  jetStream(): Promise<JetStreamManager> {
    const { nc, apiPrefix } = this.connection
    this.#manager ??= jetstreamManager(nc, { apiPrefix, checkAPI: false, timeout: 2000 })
    return this.#manager
  }

  /** Announces this replica, so that callers can pick it. */
  join(): void {
    if (this.#phase === 'starting' || this.#phase === 'paused') this.#phase = 'serving'
    this.#announce()
  }

  /** Callers stop picking this replica, until it joins again. */
  pause(): void {
    if (this.#phase === 'serving') this.#phase = 'paused'
    this.#announce()
  }

  /** Callers stop picking this replica, permanently. */
  leave(): void {
    this.#phase = 'leaving'
    this.#announce()
  }

  async close(): Promise<void> {
    this.#phase = 'closed'
    clearInterval(this.#timer)
    this.#handlers.close()
    this.#calls.close()
    await this.connection.close()
  }

  #tick(): void {
    this.#announce()
    for (const replicas of this.#replicaSets.values()) replicas.expire()
  }

  #announce(): void {
    if (this.#phase === 'starting') return
    const presence: Presence = {
      address: this.address,
      leaving: this.#phase !== 'serving',
      startedAt: this.#startedAt,
      problems: this.#problems?.(),
      pools: this.pools,
    }
    this.connection.publish(
      subjects.presence(this.#lane, serviceAt(this.address)),
      JSON.stringify(presence),
    )
  }
}
