/** Merges an isolated subagent's files for session-store, which cannot reach the object store. */
import { type Merged, type MergeRequest, MergeTrees } from '@drover/contracts/subagent-merges'
import type { Context } from '@drover/plugin'
import type {} from '@drover/workspace/shared-objects'
import { Snapshotter } from '@drover/workspace/snapshotter'
import { Trees } from '@drover/workspace/trees'
import { mergeIntoDirectory } from './directory.ts'
import { mergeTrees } from './trees.ts'

/** How many conflicts are named, and how many refs. */
const LISTED = 50

export const inject = ['rpc', 'objects', 'workspaces', 'fs']

export function apply(ctx: Context): void {
  const { rpc, objects, workspaces, fs, host } = ctx

  async function merge(request: MergeRequest, signal: AbortSignal): Promise<Omit<Merged, 'total'>> {
    const { tenant, family, draft, parent, directoryOf } = request
    const trees = new Trees(objects, request, signal)
    if (!directoryOf) return mergeTrees(trees, request, { draft, limit: workspaces.limit })
    const workspace = workspaces.of(directoryOf)
    const conflicts = await mergeIntoDirectory(fs, workspace, trees, request)
    const snapshotter = new Snapshotter(ctx)
    const tree = await snapshotter
      .take(tenant, workspace, { draft, family, tree: parent }, signal)
      .finally(() => snapshotter.close())
    return { tree, conflicts }
  }

  rpc.serve(MergeTrees[host.service as keyof typeof MergeTrees], async (request, { signal }) => {
    const { tree, conflicts, refs } = await merge(request, signal)
    return {
      tree,
      conflicts: conflicts.slice(0, LISTED),
      total: conflicts.length,
      refs: refs?.length ? refs.slice(0, LISTED) : undefined,
    }
  })
}
