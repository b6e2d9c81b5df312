import { setTimeout as sleep } from 'node:timers/promises'
import type { Bus } from '@drover/bus/bus'
import { every } from '@drover/bus/every'
import { DroverError, hasCode } from '@drover/contracts/errors'
import { parseJson } from '@drover/contracts/json'
import { LIMITS, MB } from '@drover/contracts/limits'
import { type AssistantDelta, decodeDelta } from '@drover/contracts/live'
import type { SessionRef } from '@drover/contracts/sessions'
import { GetHeads } from '@drover/contracts/store'
import { subjects } from '@drover/contracts/subjects'
import { ByteBudget, type Lease } from '@drover/kernel/byte-budget'
import type { FollowOptions, StoreClient } from '@drover/plugin'
import type { Redis } from 'ioredis'
import { LRUCache } from 'lru-cache'
import { Follower, type Item } from './follower.ts'
import { ENDS_ATTEMPT, TEXT_SAVE_MS, textKey } from './reply-text.ts'

const POLL_MS = 1000
/** Limits the bytes that are buffered for all slow readers together. */
const BACKLOGS = { bytes: 96 * MB, perTenant: 32 * MB }

/**
 * A suspended generator keeps its variables alive, so a batch must be emptied to free its memory.
 */
function releaseBatches(lease: Lease | undefined, ...batches: Item[][]): void {
  if (!lease) return
  for (const batch of batches) batch.length = 0
  lease.release()
}

/**
 * Follows logs live. The relay's messages give low latency. Polling the store recovers any event
 * that NATS loses.
 */
export class Tails {
  readonly #bus: Bus
  readonly #store: StoreClient
  readonly #redis: (() => Redis | undefined) | undefined
  readonly #followers = new Set<Follower>()
  /** Readers of one session share a subscription, so each message is parsed only once. */
  readonly #subscriptions = new Map<string, { followers: Set<Follower>; unsubscribe(): void }>()
  /** They also share each read of the reply text from Redis. */
  readonly #texts = new LRUCache<string, Promise<AssistantDelta[]>>({
    max: 64,
    ttl: TEXT_SAVE_MS / 2,
    ttlAutopurge: true,
  })
  readonly #backlogs = new ByteBudget(BACKLOGS.bytes, BACKLOGS)
  readonly #ready: Follower[] = []
  readonly #stopping = new AbortController()
  readonly stop: () => void

  constructor(bus: Bus, store: StoreClient, redis?: () => Redis | undefined) {
    this.#bus = bus
    this.#store = store
    this.#redis = redis
    const polling = every(POLL_MS, 'polling for new events', bus.connection.log, () => this.#poll())
    this.stop = () => {
      void polling.stop()
      this.#stopping.abort()
    }
  }

  /** Yields each event after `after`, once and in order. It retries through outages. */
  async *follow(
    session: SessionRef,
    { after = 0, deltas, signal, lease }: FollowOptions,
  ): AsyncGenerator<Item[]> {
    const redis = deltas ? this.#redis?.() : undefined
    const savedText = redis && (() => this.#savedText(redis, session))
    const follower = new Follower(session, after, this.#backlogs.lease(session.tenant), savedText)
    const { reply } = follower
    // Reading `aborted` on a composite signal is slow, and this loop runs for every delta.
    let aborted = signal?.aborted
    const abort = (): void => {
      aborted = true
      follower.wake()
    }
    const subscriptions = [
      this.#subscribe(subjects.event(session, '>'), follower, (json) => [parseJson<Item>(json)]),
      ...(deltas ? [this.#subscribe(subjects.live(session), follower, decodeDelta)] : []),
    ]
    this.#followers.add(follower)
    signal?.addEventListener('abort', abort)
    try {
      while (!aborted) {
        if (follower.head < 0)
          throw new DroverError('SESSION_NOT_FOUND', `the session "${session.id}" was deleted`)
        if (lease && follower.bytes > LIMITS.smallBytes) await lease.acquire(follower.bytes)
        if (follower.mayBeReplaced) {
          lease?.release()
          await this.#confirm(follower, signal)
          continue
        }
        const batch = follower.take()
        const isEmpty = batch.length === 0
        if (!isEmpty) yield batch
        releaseBatches(lease, batch)
        if (!isEmpty) continue
        if (follower.head > follower.after || reply.unseen)
          yield* this.#catchUp(follower, signal, lease)
        else {
          if (reply.hasGap) follower.fetchTextIn(TEXT_SAVE_MS)
          await follower.nextUpdate()
        }
      }
    } finally {
      signal?.removeEventListener('abort', abort)
      follower.close()
      lease?.release()
      this.#followers.delete(follower)
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }

  #subscribe(
    subject: string,
    follower: Follower,
    decode: (json: string) => [item: Item, uid?: string],
  ): () => void {
    const followers = this.#subscriptions.get(subject)?.followers ?? new Set()
    if (followers.size === 0) {
      const unsubscribe = this.#bus.connection.subscribe(subject, (message) => {
        const [item, uid] = decode(message.string())
        for (const reader of followers) {
          reader.receive(item, message.data.length, uid)
          if (this.#ready.push(reader) === 1) setImmediate(this.#wakeReady)
        }
      })
      this.#subscriptions.set(subject, { followers, unsubscribe })
    }
    followers.add(follower)
    return () => {
      followers.delete(follower)
      if (followers.size > 0) return
      this.#subscriptions.get(subject)?.unsubscribe()
      this.#subscriptions.delete(subject)
    }
  }

  #savedText(redis: Redis, { uid }: SessionRef): Promise<AssistantDelta[]> {
    const known = this.#texts.get(uid)
    if (known) return known
    const text = redis.lrange(textKey(uid), 0, -1).then(
      (pieces) => pieces.map((piece): AssistantDelta => JSON.parse(piece)),
      () => [],
    )
    this.#texts.set(uid, text)
    return text
  }

  /** Runs after the socket is drained, so a process that is behind gives each reader one batch. */
  readonly #wakeReady = (): void => {
    for (const follower of this.#ready.splice(0)) follower.wake()
  }

  async *#catchUp(
    follower: Follower,
    signal: AbortSignal | undefined,
    lease: Lease | undefined,
  ): AsyncGenerator<Item[]> {
    const { session, reply, after, head } = follower
    const { unseen } = reply
    try {
      if (unseen)
        return reply.catchUp(
          unseen.after,
          await this.#store.read(session, { ...unseen, types: ENDS_ATTEMPT }, signal),
        )
      // Trust the store's head. Any later event came from a deleted session with the same id.
      follower.head = after
      for await (const page of this.#store.metered(lease).pages(session, { after }, signal)) {
        if (page.length === 0) continue
        const batch = follower.order(page)
        yield batch
        releaseBatches(lease, batch, page)
      }
    } catch (error) {
      if (follower.head >= 0) follower.head = Math.max(follower.head, head)
      await this.#pauseIfUnavailable(error, signal)
    }
  }

  /** Asks the store whether the follower's session still exists. */
  async #confirm(follower: Follower, signal: AbortSignal | undefined): Promise<void> {
    const { session } = follower
    follower.mayBeReplaced = false
    try {
      if (
        !(
          session.uid in (await this.#store.ask(session, GetHeads, { uids: [session.uid] }, signal))
        )
      )
        follower.head = -1
    } catch (error) {
      follower.mayBeReplaced = true
      await this.#pauseIfUnavailable(error, signal)
    }
  }

  /** Pauses before a retry if the store is unavailable. Rethrows any other error. */
  async #pauseIfUnavailable(error: unknown, signal: AbortSignal | undefined): Promise<void> {
    if (signal?.aborted) return
    if (!hasCode(error, 'UNAVAILABLE') || this.#stopping.signal.aborted) throw error
    await sleep(100)
  }

  async #poll(): Promise<void> {
    const followers = [...this.#followers].map((follower) => ({ follower, after: follower.after }))
    if (followers.length === 0) return
    const uids = followers.map(({ follower }) => follower.session.uid)
    const heads = await this.#store.ask(undefined, GetHeads, { uids }, this.#stopping.signal)
    for (const { follower, after } of followers) {
      const head = heads[follower.session.uid]
      if (head === undefined) follower.head = -1
      else follower.polled(head, after)
      if (follower.head < 0 || follower.head > follower.after) follower.wake()
    }
  }
}
