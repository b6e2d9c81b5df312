/** How an isolated subagent's changes get back into its parent's workspace. */
import { z } from 'zod'
import { Id } from './ids.ts'
import { method } from './rpc.ts'
import { SessionInfo } from './sessions.ts'

/** Where a parent gets an isolated child's versions of the files that conflict. */
export const CONFLICTS_FOLDER = '.subagent-conflicts'

/** The data of a `subagent/merged` event. */
export const SubagentMerge = z.object({
  session: Id.describe('The id of the child session'),
  conflicts: z
    .array(z.object({ path: z.string(), deleted: z.boolean() }))
    .describe(
      "The first of the files where the parent's version was kept, and whether the child had deleted each",
    ),
  total: z.int().describe('How many conflicts there are'),
  refs: z
    .array(z.string())
    .optional()
    .describe(
      "The first of the git refs that hold the child's commits, where the parent's repository was kept",
    ),
  error: z.string().optional().describe('Why the merge failed'),
})
export type SubagentMerge = z.infer<typeof SubagentMerge>

const Tree = z.string().nullable()

/** Three trees of one family, and the draft to upload under. */
export const MergeRequest = z.object({
  tenant: Id,
  family: z.string(),
  draft: z.uuid(),
  base: Tree,
  child: Tree,
  parent: Tree,
  /** The id of the child session. */
  session: Id,
  /** The parent, if it works in a user's directory. The merge is then written there. */
  directoryOf: SessionInfo.optional(),
})
export type MergeRequest = z.infer<typeof MergeRequest>

/** A merged tree that is uploaded, and not committed yet. */
export interface Merged extends Pick<SubagentMerge, 'conflicts' | 'total' | 'refs'> {
  tree: string | null
}

/** Merges an isolated child's tree with its parent's. Both services reach the object store. */
export const MergeTrees = {
  api: method<Merged>()('api', 'subagent.merge', MergeRequest, 'session-store'),
  'tool-executor': method<Merged>()(
    'tool-executor',
    'subagent.merge',
    MergeRequest,
    'session-store',
  ),
}
