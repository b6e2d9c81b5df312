import { z } from 'zod'
import { Id, Seq } from './ids.ts'
import { method } from './rpc.ts'
import type { SessionInfo } from './sessions.ts'

/** A session's lease passes to another replica if its holder does not report for this long. */
export const FEED_LEASE_MS = 5000

/** A durable consumer of every session's events. Its replicas share the name. */
export const Feed = z.object({
  name: z.string().min(1).max(512),
  /** If set, only this agent's sessions are delivered. */
  agent: Id.optional(),
  from: z.enum(['start', 'now']),
})
export type Feed = z.infer<typeof Feed>

/** How far a replica has got in one leased session. */
export const FeedProgress = z.object({
  uid: z.uuid(),
  /** Every event up to this seq has been handled. */
  seq: Seq,
  /** How many times the event after `seq` has failed. */
  failures: z.int().min(0),
  /**
   * Releases the session, which can be leased again after this delay. If unset, renews the lease.
   */
  releaseMs: z.int().min(0).optional(),
})
export type FeedProgress = z.infer<typeof FeedProgress>

/** A session with undelivered events, leased to one replica of a feed. */
export interface FeedLease {
  session: SessionInfo
  after: number
  until: number
  failures: number
  /** Events before this time are not delivered. */
  since?: string
}

/** Registers the feed, stores the sender's progress, and leases it up to `room` more sessions. */
export const SyncFeed = method<FeedLease[]>()(
  'session-store',
  'feed.sync',
  z.object({ feed: Feed, progress: z.array(FeedProgress), room: z.int().min(0) }),
)
