import { CONFLICTS_FOLDER, type Merged, type MergeRequest } from '@drover/contracts/subagent-merges'
import type { FileChange, FileVersion } from '@drover/plugin'
import type { Edit, NewEntry, Trees, Upload } from '@drover/workspace/trees'
import { Repositories } from './repositories.ts'
import { changesAt, combine, contentOf, IGNORE_ALL, LINK } from './versions.ts'

const modeOf = ({ mode }: FileVersion): number => Number.parseInt(mode, 8) & 0o777

async function entryOf(version: FileVersion): Promise<NewEntry> {
  if (version.mode === LINK) return { kind: 'link', mode: 0o777, target: await version.read() }
  return { kind: 'file', mode: modeOf(version), data: await contentOf(version) }
}

async function combinedEntry(
  change: FileChange,
  theirs: FileVersion | undefined,
): Promise<NewEntry | undefined> {
  const { before, after: ours } = change
  if (!before || !ours || !theirs) return undefined
  const data = await combine(change, theirs)
  return data && { kind: 'file', mode: modeOf(ours.mode === before.mode ? theirs : ours), data }
}

/** Where the two conflict, the parent's version stays, and the child's goes into a folder. */
export async function mergeTrees(
  trees: Trees,
  request: MergeRequest,
  upload: Upload,
): Promise<Omit<Merged, 'total'>> {
  const [base, child, parent] = [request.base, request.child, request.parent].map(
    (tree) => tree ?? undefined,
  )
  const repositories = new Repositories(trees, { base, child, parent })
  const { tree, clashes } = await trees.merge(base, child, parent, upload, repositories.rule)

  const parents = new Map<string, FileVersion | undefined>()
  for await (const { path, after } of changesAt(trees, base, parent, clashes))
    parents.set(path, after)
  const conflicts: Merged['conflicts'] = []
  async function* edits(): AsyncGenerator<Edit> {
    yield* repositories.rescue(`subagents/${request.session}`)
    for await (const change of changesAt(trees, base, child, clashes)) {
      const path = Buffer.from(change.pathBytes ?? change.path).toString('latin1')
      const combined = await combinedEntry(change, parents.get(change.path))
      if (combined) yield { path, to: combined }
      else {
        conflicts.push({ path: change.path, deleted: !change.after })
        if (change.after)
          yield {
            path: `${CONFLICTS_FOLDER}/${request.session}/${path}`,
            to: await entryOf(change.after),
          }
      }
    }
    if (conflicts.some(({ deleted }) => !deleted))
      yield {
        path: `${CONFLICTS_FOLDER}/.gitignore`,
        to: { kind: 'file', mode: 0o644, data: IGNORE_ALL },
      }
  }
  const resolved = await trees.edit(tree, edits(), upload)
  return { tree: resolved ?? null, conflicts, refs: repositories.rescued }
}
