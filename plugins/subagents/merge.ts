/** Merges an isolated subagent's files for session-store, which cannot reach the object store. */
import { isUtf8 } from 'node:buffer'
import {
  CONFLICTS_FOLDER,
  type Merged,
  type MergeRequest,
  MergeTrees,
} from '@drover/contracts/subagent-merges'
import type { Context, FileChange, FileVersion } from '@drover/plugin'
import { mergeText } from '@drover/workspace/merge-text'
import type {} from '@drover/workspace/shared-objects'
import { Trees } from '@drover/workspace/trees/trees'
import type { Edit, NewEntry, Tree, Upload } from '@drover/workspace/trees/types'

/** A larger file is not merged by line. */
const MAX_TEXT_BYTES = 2 ** 20
/** How many conflicts are named. */
const LISTED = 50
const LINK = '120000'

const isGits = (path: string): boolean => path.split('/').includes('.git')

async function textOf(version: FileVersion | undefined): Promise<string | undefined> {
  if (!version || version.mode === LINK || version.size > MAX_TEXT_BYTES) return undefined
  const bytes = Buffer.from(await version.read())
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined
}

const modeOf = ({ mode }: FileVersion): number => Number.parseInt(mode, 8) & 0o777

async function entryOf(version: FileVersion): Promise<NewEntry> {
  if (version.mode === LINK) return { kind: 'link', mode: 0o777, target: await version.read() }
  return { kind: 'file', mode: modeOf(version), data: version.chunks?.() ?? (await version.read()) }
}

/** The file with both sides' edits, if it is text and they do not overlap. */
async function combine(
  { path, before, after: ours }: FileChange,
  theirs: FileVersion | undefined,
): Promise<NewEntry | undefined> {
  if (!before || !ours || !theirs || isGits(path)) return undefined
  const [base, a, b] = await Promise.all([before, ours, theirs].map(textOf))
  const text =
    base !== undefined && a !== undefined && b !== undefined
      ? await mergeText(base, a, b)
      : undefined
  if (text === undefined) return undefined
  return {
    kind: 'file',
    mode: modeOf(ours.mode === before.mode ? theirs : ours),
    data: Buffer.from(text),
  }
}

/** What one side changed at these paths, or below them. */
function changesAt(
  trees: Trees,
  base: Tree,
  side: Tree,
  paths: readonly string[],
): AsyncGenerator<FileChange> {
  const prefixesOf = (path: string): string[] =>
    path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'))
  const [wanted, onTheWay] = [new Set(paths), new Set(paths.flatMap(prefixesOf))]
  return trees.changes(
    base,
    side,
    (path, isFolder) =>
      !(isFolder && onTheWay.has(path)) && !prefixesOf(path).some((prefix) => wanted.has(prefix)),
  )
}

/** Where the two conflict, the parent's version stays, and the child's goes into `folder`. */
async function merge(trees: Trees, request: MergeRequest, upload: Upload): Promise<Merged> {
  const [base, child, parent] = [request.base, request.child, request.parent].map(
    (tree) => tree ?? undefined,
  )
  const { tree, clashes } = await trees.merge(base, child, parent, upload)
  if (clashes.length === 0) return { tree: tree ?? null, conflicts: [], total: 0 }

  const parents = new Map<string, FileVersion | undefined>()
  for await (const { path, after } of changesAt(trees, base, parent, clashes))
    parents.set(path, after)
  const conflicts: Merged['conflicts'] = []
  async function* edits(): AsyncGenerator<Edit> {
    for await (const change of changesAt(trees, base, child, clashes)) {
      const path = Buffer.from(change.pathBytes ?? change.path).toString('latin1')
      const combined = await combine(change, parents.get(change.path))
      if (combined) yield { path, to: combined }
      // Git rewrites its index when it only reads, so that alone is no conflict.
      else if (!/(^|\/)\.git\/index$/.test(path)) {
        conflicts.push({ path: change.path, deleted: !change.after })
        if (change.after)
          yield { path: `${request.folder}/${path}`, to: await entryOf(change.after) }
      }
    }
    if (conflicts.some(({ deleted }) => !deleted))
      yield {
        path: `${CONFLICTS_FOLDER}/.gitignore`,
        to: { kind: 'file', mode: 0o644, data: Buffer.from('*\n') },
      }
  }
  const resolved = await trees.edit(tree, edits(), upload)
  const listed = conflicts.toSorted((a, b) => +isGits(a.path) - +isGits(b.path)).slice(0, LISTED)
  return { tree: resolved ?? null, conflicts: listed, total: conflicts.length }
}

export const inject = ['rpc', 'objects', 'workspaces']

export function apply({ rpc, objects, workspaces, host }: Context): void {
  rpc.serve(MergeTrees[host.service as keyof typeof MergeTrees], (request, { signal }) =>
    merge(new Trees(objects, request, signal), request, {
      draft: request.draft,
      limit: workspaces.limit,
    }),
  )
}
