import { z } from 'zod'
import { Id, Seq } from './ids.ts'
import { method } from './rpc.ts'
import type { SessionInfo } from './sessions.ts'

/** A session that its holder has not reported on for this long goes to another. */
export const FEED_LEASE_MS = 5000

/** A durable consumer of every session's events. Its replicas share the name. */
export const Feed = z.object({
  name: z.string().min(1).max(512),
  /** Only this agent's sessions. */
  agent: Id.optional(),
  from: z.enum(['start', 'now']),
})
export type Feed = z.infer<typeof Feed>

export const FeedProgress = z.object({
  uid: z.uuid(),
  /** Everything up to here has been handled. */
  seq: Seq,
  /** How often the event after `seq` has failed. */
  failures: z.int().min(0),
  /** Lets the session go: anyone may take it after this long. Without it, the lease is renewed. */
  releaseMs: z.int().min(0).optional(),
})
export type FeedProgress = z.infer<typeof FeedProgress>

/** A session with events that a feed has not had, in the hands of one of its replicas. */
export interface FeedLease {
  session: SessionInfo
  after: number
  until: number
  failures: number
  /** Events before this time are not the feed's. */
  since?: string
}

/** Registers the feed, stores the sender's progress, and leases it up to `room` more sessions. */
export const SyncFeed = method<FeedLease[]>()(
  'session-store',
  'feed.sync',
  z.object({ feed: Feed, progress: z.array(FeedProgress), room: z.int().min(0) }),
)
