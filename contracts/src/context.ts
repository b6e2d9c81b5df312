import { z } from 'zod'
import { Seq } from './ids.ts'
import { method } from './rpc.ts'
import { SessionRef } from './sessions.ts'
import { type Accepted, Cancel } from './store.ts'

/** Asks for a session's history to be compacted. */
export const RequestCompaction = method<Accepted>()('session-store', 'compact', Cancel.params)

/** The seq of the last `compaction/applied` up to `until`, or 0. */
export const FindCheckpoint = method<number>()(
  'session-store',
  'checkpoint',
  z.object({ session: SessionRef, until: Seq.optional() }),
)
