import { z } from 'zod'
import { IdParams } from './http.ts'
import { AgentRef, Id, Seq } from './ids.ts'
import { method } from './rpc.ts'
import { SessionRef } from './sessions.ts'
import { Caller } from './store.ts'
import { TreeId, WorkspaceName } from './workspaces.ts'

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

const ForkPair = z.object({ source: SessionRef, fork: SessionRef })

/**
 * Only for a provider of `fs`, which must copy a fork's files. Returns the seq to fork at, the
 * snapshot to fill the fork from, and the other snapshots that it inherits.
 */
export const PlanFork = method<{ at: number; tree: TreeId; others: string[] }>()(
  'session-store',
  'fork.plan',
  ForkPair.extend(ForkRequest.shape),
)

/**
 * Creates a fork. A repeat with the same key returns the fork that the first call created. `copied`
 * is the plan that a provider of `fs` has carried out.
 */
export const ForkSession = method<SessionRef>()(
  'session-store',
  'fork',
  ForkPair.extend({
    key: z.string().min(1).max(512),
    request: ForkRequest,
    copied: z.object({ at: Seq, tree: TreeId }).optional(),
  }),
)

/** A workspace's files before a turn's first change, and after its last. */
export interface TurnTrees {
  family: string
  before: TreeId
  after: TreeId
}

/** Returns undefined if the turn changed nothing. */
export const GetTurnTrees = method<TurnTrees | undefined>()(
  'session-store',
  'turn.trees',
  z.object({ session: SessionRef, turn: z.int() }),
)

/** The trees in a workspace's history, less those that only the session `except` needs. */
export const ListRecordedTrees = method<string[]>()(
  'session-store',
  'workspace.trees',
  WorkspaceName.safeExtend({ except: z.uuid() }),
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
  agent: AgentRef.optional().describe('By default, the one in the export'),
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
