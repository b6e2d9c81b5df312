import { z } from 'zod'
import { SandboxMode, StoredAgentRef } from './agent.ts'
import { CallerTools } from './calls.ts'
import { Metadata } from './content.ts'
import { Id, Seq } from './ids.ts'
import { Owner, OwnerFilter } from './owners.ts'
import { TurnEndReason } from './runs.ts'
import { Wait } from './waiting.ts'

/** Where a session's files are. */
export const Workspace = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('own') }),
  /** A named workspace. Each end user has a separate `namespace`. */
  z.object({ kind: z.literal('named'), name: Id, namespace: Id.optional() }),
  /** A directory on the user's machine. Only the CLI binds one, and Drover never deletes it. */
  z.object({ kind: z.literal('host'), path: z.string() }),
  /** The workspace of the session with this uid. A subagent uses its parent's workspace. */
  z.object({ kind: z.literal('inherited'), uid: z.string() }),
])
export type Workspace = z.infer<typeof Workspace>

/** The properties of a session that are fixed when it is created. */
export const SessionOrigin = z.object({
  agent: Id.describe("One of the operator's agents. With `stored`, the one that is extended"),
  stored: StoredAgentRef.optional(),
  owner: Owner.optional().describe(
    'The end user who owns the session. If unset, the tenant owns it',
  ),
  workspace: Workspace,
  metadata: Metadata.optional(),
  tools: CallerTools.optional().describe('Tools that the caller runs, in every turn'),
  forkedFrom: Id.optional().describe('The session that this one is a fork of'),
  /**
   * Set on a child session. `agents` lists its ancestors' agents, root first. It has only the
   * rights that all of them have.
   */
  parent: z
    .object({
      session: Id,
      uid: z.string(),
      callId: z.string(),
      agents: z.array(Id),
      /** The stored agents among its ancestors. */
      stored: z.array(StoredAgentRef).optional(),
      /** The most permissive sandbox that it may have. */
      sandbox: z.object({ mode: SandboxMode, network: z.array(z.string()) }).optional(),
    })
    .optional(),
  rerun: z
    .object({
      id: Id,
      session: Id.describe('The recorded session'),
      uid: z.uuid(),
      turn: z.int().positive().describe('The recorded turn'),
      shared: z.boolean().optional().describe('The recorded session has a named workspace'),
      interrupted: z
        .boolean()
        .optional()
        .describe('The recorded turn took input after its first step, or was cancelled'),
    })
    .optional()
    .describe('Set on the sessions of a rerun. Their tools have no effect outside the workspace'),
})
export type SessionOrigin = z.infer<typeof SessionOrigin>

/** The part of a session's origin that says which agent it runs. */
export type AgentChoice = Pick<SessionOrigin, 'agent' | 'stored'>

/** The name that callers know a session's agent by. Use it in replies and reports. */
export function agentNameOf({ agent, stored }: AgentChoice): string {
  return stored?.name ?? agent
}

/** A session's agent as its creator named it: `name`, or `name@2`. */
export function agentRefOf(choice: AgentChoice): string {
  const { stored } = choice
  return stored && stored.draw === undefined
    ? `${stored.name}@${stored.version}`
    : agentNameOf(choice)
}

/** A session's public id. It is unique in its tenant, and can be reused after a delete. */
export const SessionName = z.object({ tenant: Id, id: Id })
export type SessionName = z.infer<typeof SessionName>

/**
 * A session's id and its internal `uid`, which is never reused. Rows, caches and workspaces use the
 * uid.
 */
export const SessionRef = SessionName.extend({ uid: z.string().length(36) })
export type SessionRef = z.infer<typeof SessionRef>

/** A session's ids, and the properties that were fixed when it was created. */
export const SessionInfo = SessionRef.extend(SessionOrigin.shape)
export type SessionInfo = z.infer<typeof SessionInfo>

/** Copies only the fields of a `SessionRef`. */
export function refOf({ tenant, id, uid }: SessionRef): SessionRef {
  return { tenant, id, uid }
}

/** What a session is doing now. */
export const SessionState = z.enum(['idle', 'queued', 'running', 'waiting'])
export type SessionState = z.infer<typeof SessionState>

/** A title that a caller chooses. */
export const Title = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .max(200)
  .refine((title) => !/[\p{Cc}\p{Cs}]/u.test(title), 'must be one line, with no control characters')

/** The body of `PATCH /v1/sessions/:id`. */
export const SessionPatch = z.strictObject({ title: Title })

/** A session as it appears in a list. */
export const SessionSummary = z.object({
  id: Id,
  agent: Id,
  owner: SessionOrigin.shape.owner,
  state: SessionState,
  reason: TurnEndReason.optional().describe('How its last turn ended. Absent until one has'),
  title: z.string().describe('The start of the first prompt, until the session is renamed'),
  head: Seq.describe("The last event's seq"),
  workspace: Id.optional().describe('The named workspace, if it uses one'),
  parent: Id.optional().describe("The parent session, if this is a subagent's session"),
  forkedFrom: SessionOrigin.shape.forkedFrom,
  rerun: Id.optional().describe('The rerun that it is part of. No list has such a session'),
  metadata: Metadata.optional(),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
})
export type SessionSummary = z.infer<typeof SessionSummary>

/** A session's summary, with what its turn is waiting for. */
export const SessionDetail = SessionSummary.extend({
  waitingFor: z.array(Wait).describe('What the turn waits for. Empty when the session is idle'),
})
export type SessionDetail = z.infer<typeof SessionDetail>

/** A day in UTC, or a moment with its offset. */
const Moment = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true })],
  'must be a day such as 2030-01-31, or a time such as 2030-01-31T09:00:00Z. In a URL, write + as %2B',
)

/** The most metadata filters in one query. */
const MAX_METADATA_FILTERS = 8

/** The filters and paging of a list of sessions. */
export const SessionQuery = z.object({
  after: z
    .string()
    .regex(/^(\d{1,14}_)?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, 'must be the `next` of a page')
    .optional()
    .describe('The `next` of the previous page'),
  order: z
    .enum(['created', 'activity'])
    .optional()
    .describe(
      'Latest first, by creation (the default) or by last activity, where running sessions lead',
    ),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  agent: Id.optional(),
  owner: OwnerFilter.optional(),
  state: SessionState.optional(),
  search: z.string().max(200).optional().describe('Text in the title or the id'),
  q: z.string().max(200).optional().describe('Words in any order, in the title or any message'),
  reason: TurnEndReason.optional().describe('How the last turn ended'),
  from: Moment.optional().describe('Created on this day in UTC or at this time, or later'),
  to: Moment.optional().describe('Created on this day in UTC or at this time, or earlier'),
  metadata: z.record(z.string(), z.string()).optional(),
})
export type SessionQuery = z.infer<typeof SessionQuery>

/** The first and the last millisecond that a query's `from` and `to` allow. */
export function timeRangeOf({ from, to }: Pick<SessionQuery, 'from' | 'to'>) {
  return {
    first: from === undefined ? undefined : Date.parse(from),
    last: to === undefined ? undefined : Date.parse(to.includes('T') ? to : `${to}T23:59:59.999Z`),
  }
}

/** The start of the name of a query parameter that filters by metadata. */
export const METADATA_PREFIX = 'metadata.'

const NamedFilters = SessionQuery.omit({ metadata: true })

/** A `SessionQuery` in a URL, where each metadata filter is a parameter `metadata.KEY`. */
export const SessionQueryString = NamedFilters.catchall(z.string('must be given once')).superRefine(
  (query, issues) => {
    const others = Object.keys(query).filter((name) => !Object.hasOwn(NamedFilters.shape, name))
    const keys = others.filter(
      (name) => !name.startsWith(METADATA_PREFIX) || name === METADATA_PREFIX,
    )
    if (keys.length > 0) issues.addIssue({ code: 'unrecognized_keys', keys })
    else if (others.length > MAX_METADATA_FILTERS)
      issues.addIssue(`there may be at most ${MAX_METADATA_FILTERS} metadata filters`)
    const byActivity = query.order === 'activity'
    if (byActivity && query.q?.trim())
      issues.addIssue('`q` cannot be combined with `order=activity`')
    if (query.after && query.after.includes('_') !== byActivity)
      issues.addIssue('`after` is from a list in another order')
    const { first = -Infinity, last = Infinity } = timeRangeOf(query)
    if (first > last) issues.addIssue('`from` must not be after `to`')
  },
)

/** One page of a list. */
export interface Page<Item, Cursor> {
  items: Item[]
  /** What to pass as `after` for the next page, or null on the last. */
  next: Cursor | null
}
