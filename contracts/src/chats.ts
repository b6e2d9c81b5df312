/** How `api` asks the store where a chat protocol's request belongs. */
import { z } from 'zod'
import { Id, Seq } from './ids.ts'
import { method } from './rpc.ts'
import type { TurnEndReason } from './runs.ts'
import { type SessionInfo, SessionRef } from './sessions.ts'
import { Caller } from './store.ts'

const STORE = 'session-store'

/** Where in a log one response of a chat protocol starts. It is plain data, so it can be kept. */
export const ChatPosition = z.object({
  session: Id,
  run: Id.optional(),
  after: Seq.describe('The response starts after this seq'),
  live: Seq.describe('A pause before this seq has been answered, and does not end the response'),
  resumed: z.boolean().optional().describe('It starts at a reply that the client already has'),
})
export type ChatPosition = z.infer<typeof ChatPosition>

/** A turn that has ended. */
export interface PastTurn {
  run?: string
  /** The seqs of its `turn/start` and `turn/end`. */
  start: number
  end: number
  reason: TurnEndReason
  /** The text of each of the model's replies. */
  replies: string[]
  madeCalls: boolean
}

/** A parked call, and what it is parked for. */
export interface OpenWait {
  id: string
  kind: string
}

/** The session that a conversation is in, and how a client's history relates to its log. */
export interface Branch {
  session: SessionInfo
  head: number
  /** The newest run, if it has not finished. */
  open?: { run: string; waits: OpenWait[] }
  /** The newest turn that has ended. */
  newest?: PastTurn
  /** The newest turn that the client's history has. */
  kept?: PastTurn
  /** Set if the log has turns that the client has dropped: the seq to fork at. */
  forkAt?: number
  /** The log has turns that came another way, so they cannot be matched. */
  hasOthers: boolean
}

/** Undefined if the thread has no session yet. `keys` are those of the client's earlier messages. */
export const FindBranch = method<Branch | undefined>()(
  STORE,
  'chat.branch',
  z.object({
    caller: Caller,
    thread: Id,
    keys: z.array(z.string()).optional(),
    after: ChatPosition.optional(),
  }),
)

/** Records that a thread goes on in this session. */
export const MoveThread = method()(
  STORE,
  'chat.move',
  z.object({ thread: Id, session: SessionRef }),
)

/** The position that replays a run up to now. Undefined if there is no such run. */
export const LocateRun = method<ChatPosition | undefined>()(
  STORE,
  'chat.run',
  z.object({ caller: Caller, run: Id }),
)

/** The newest reply that made one of some calls. */
export interface LocatedCalls {
  session: SessionInfo
  position: ChatPosition
  /** The ids of the reply's calls. */
  calls: string[]
  /** What the calls' sessions wait for now. */
  waits: OpenWait[]
  /** The turn already has the request's `context` and `tools`. */
  isBriefed: boolean
  /** Set if the session is idle, and its newest turn failed: the seq of that turn's end. */
  failedAt?: number
}

/** Throws NOT_FOUND if an id is not that of a call that the caller may see. */
export const LocateCalls = method<LocatedCalls>()(
  STORE,
  'chat.calls',
  z.object({
    caller: Caller,
    ids: z.array(z.string()),
    context: z.array(z.string()),
    tools: z.string(),
  }),
)

/** The seq of the last answer, decision or cancel after the seq `after`, or 0. */
export const FindLastAnswer = method<number>()(
  STORE,
  'chat.answered',
  z.object({ session: SessionRef, after: Seq }),
)
