import { z } from 'zod'
import { MemoryScope } from './agent.ts'
import { Id } from './ids.ts'
import { OwnerFilter } from './owners.ts'
import { method } from './rpc.ts'
import { type Page, SessionRef } from './sessions.ts'
import { Caller } from './store.ts'

/** The fixed limits on a note, in characters. */
export const MEMORY_LIMITS = { name: 200, text: 4000, query: 1000 }

/** A note that an agent wrote with the `memory` tool. */
export const Memory = z.object({
  id: z.uuid(),
  name: z.string(),
  text: z.string(),
  scope: MemoryScope,
  agent: Id.describe('The agent that last wrote it'),
  owner: z.string().optional().describe('The end user in whose session it was last written'),
  updatedAt: z.iso.datetime(),
})
export type Memory = z.infer<typeof Memory>

/** Filters and pages a list of notes. */
export const MemoryQuery = z.object({
  owner: OwnerFilter.optional(),
  agent: Id.optional().describe('Return only the notes that this agent last wrote'),
  scope: MemoryScope.optional(),
  q: z.string().max(200).optional().describe('Words in any order, all in the name or the text'),
  after: z.uuid().optional().describe('The `next` value of the previous page'),
  limit: z.coerce.number().int().min(1).max(200).default(50),
})
export type MemoryQuery = z.infer<typeof MemoryQuery>

/** The response of `GET /v1/memories`. */
export const MemoryPage = z.object({ items: z.array(Memory), next: z.string().nullable() })

const STORE = 'session-store'
const byId = z.object({ caller: Caller, id: z.uuid() })

/** Lists the notes that the caller may see, newest first. */
export const ListMemories = method<Page<Memory, string>>()(
  STORE,
  'memories.list',
  z.object({ caller: Caller, query: MemoryQuery }),
  'api',
)

/** Gets a note. Throws NOT_FOUND. */
export const GetMemory = method<Memory>()(STORE, 'memories.get', byId, 'api')

/** Erases a note. Throws NOT_FOUND. */
export const DeleteMemory = method()(STORE, 'memories.delete', byId, 'api')

const Name = z
  .string()
  .trim()
  .normalize()
  .min(1)
  .max(MEMORY_LIMITS.name)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must be one line of text')

/** What a call of the `memory` tool asks for. */
export const MemoryAction = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('write'),
    name: Name,
    text: z.string().min(1).max(MEMORY_LIMITS.text),
  }),
  z.object({ action: z.literal('delete'), name: Name }),
  z.object({ action: z.literal('read'), name: Name }),
  z.object({ action: z.literal('search'), query: z.string().min(1).max(MEMORY_LIMITS.query) }),
  z.object({ action: z.literal('list'), offset: z.int32().min(0).default(0) }),
])
export type MemoryAction = z.infer<typeof MemoryAction>

/** A note as the model sees it. A list leaves out the text. */
export type Note = Pick<Memory, 'name' | 'updatedAt'> & { text?: string }

/** The notes that an action found, and for a list how many there are in all. */
export interface Recalled {
  notes: Note[]
  total?: number
}

/**
 * Carries out an open call of the `memory` tool, on the notes that its session has under `scope`.
 * Throws NOT_FOUND if the named note does not exist, and QUOTA_EXCEEDED if there are too many.
 */
export const UseMemory = method<Recalled>()(
  STORE,
  'memories.use',
  z.object({ session: SessionRef, callId: z.string(), scope: MemoryScope, action: MemoryAction }),
  'tool-executor',
)
