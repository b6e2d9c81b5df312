/** How an isolated subagent's changes get back into its parent's workspace. */
import { z } from 'zod'
import { Id } from './ids.ts'
import { method } from './rpc.ts'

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
  error: z.string().optional().describe('Why nothing was merged'),
})
export type SubagentMerge = z.infer<typeof SubagentMerge>

const Tree = z.string().nullable()

/** Three trees of one family, the draft to upload under, and the folder for conflicts. */
export const MergeRequest = z.object({
  tenant: Id,
  family: z.string(),
  draft: z.uuid(),
  base: Tree,
  child: Tree,
  parent: Tree,
  folder: z.string(),
})
export type MergeRequest = z.infer<typeof MergeRequest>

/** A merged tree that is uploaded, and not committed yet. */
export interface Merged extends Pick<SubagentMerge, 'conflicts' | 'total'> {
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
