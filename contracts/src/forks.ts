import { z } from 'zod'
import { IdParams } from './http.ts'
import { Id, Seq } from './ids.ts'
import { method } from './rpc.ts'
import { SessionRef } from './sessions.ts'
import { Caller } from './store.ts'

/** The path parameters of the route that gives a turn's diff. */
export const TurnParams = IdParams.extend({ turn: z.coerce.number().int().positive() })

/** What one turn changed in the workspace. */
export const TurnDiff = z.object({
  patch: z.string().describe("In git's format. Empty if the turn changed nothing"),
})

/** The body of `POST /v1/sessions/:id/fork`. */
export const ForkRequest = z.strictObject({
  at: Seq.min(1).optional().describe('A seq between turns. By default, the latest one'),
})
export type ForkRequest = z.infer<typeof ForkRequest>

/** The reply to a fork request: the id of the new session. */
export const Forked = z.object({ id: Id })

/** The store removes a pending fork's files unless it is created or renewed within this time. */
export const FORK_LEASE_MS = 5000

const ForkPair = z.object({ source: SessionRef, fork: SessionRef })

/**
 * Chooses the seq to fork at, and starts the lease on the fork's files. Returns that seq and the
 * number of the turn before it.
 */
export const BeginFork = method<{ at: number; turn: number }>()(
  'session-store',
  'fork.begin',
  ForkPair.extend(ForkRequest.shape),
)

/** Extends the lease on a pending fork's files. */
export const RenewFork = method()('session-store', 'fork.renew', SessionRef)

/**
 * Creates the fork. The sender must have filled the workspace of `fork.uid` first. A repeat with
 * the same key returns the fork that the first call created.
 */
export const ForkSession = method<SessionRef>()(
  'session-store',
  'fork',
  ForkPair.extend({ at: Seq, key: z.string().min(1).max(512), request: ForkRequest }),
)

/** The media type of an export. */
export const JSON_LINES = 'application/x-ndjson'

/** The largest export that can be imported. */
export const IMPORT_BYTES = 128 * 1024 * 1024

/** One image or spilled output. An export has a line for each event, and then these lines. */
export const BlobLine = z.object({ blob: z.hash('sha256'), data: z.base64() })
export type BlobLine = z.infer<typeof BlobLine>

/** The query of `POST /v1/sessions/import`. */
export const ImportQuery = z.object({
  id: Id.optional().describe("The new session's id. By default, the one in the export"),
  agent: Id.optional().describe('By default, the one in the export'),
})

/**
 * Lists a session's blobs. For a fork, the list may include blobs of its source that the fork does
 * not inherit. `GetBlob` does not find those.
 */
export const ListBlobs = method<string[]>()('session-store', 'blobs', SessionRef)

/** Creates a session from the text of an export. */
export const ImportSession = method<{ id: string }>()(
  'session-store',
  'import',
  ImportQuery.extend({ caller: Caller, key: z.string(), text: z.string() }),
  'api',
)
