/**
 * Merges a child's changes into a user's directory. It obeys the rules of the file tools, and
 * replaces a file only if that is still as it was just read.
 */
import { isUtf8 } from 'node:buffer'
import { unlink } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { hasCode } from '@drover/contracts/errors'
import { CONFLICTS_FOLDER, type Merged, type MergeRequest } from '@drover/contracts/subagent-merges'
import type { FileChange, FileSystem, WorkspaceRef } from '@drover/plugin'
import { locate } from '@drover/workspace/locate'
import { sha256 } from '@drover/workspace/sha256'
import { trackedChanges } from '@drover/workspace/tracked-changes'
import type { Trees } from '@drover/workspace/trees'
import { combine, contentOf, IGNORE_ALL, LINK } from './versions.ts'

const [PLAIN, EXECUTABLE] = ['100644', '100755']
/** The errors of a path that is out of reach, is not a file, or has just changed. */
const REFUSALS = ['FORBIDDEN', 'INVALID_REQUEST', 'CONFLICT'] as const

function refused(error: unknown): false {
  if (!REFUSALS.some((code) => hasCode(error, code))) throw error
  return false
}

async function setExecutable(workspace: WorkspaceRef, path: string, isOn: boolean): Promise<void> {
  await using at = await locate(workspace, path, 'write')
  await using file = await at.folder.read(at.name)
  const mode = (await file.stat()).mode & 0o666
  await file.chmod(isOn ? mode | ((mode & 0o444) >> 2) : mode)
}

/** Returns false if the change conflicts with what the directory has. */
async function apply(
  fs: FileSystem,
  workspace: WorkspaceRef,
  change: FileChange,
): Promise<boolean> {
  const { path, pathBytes, before, after } = change
  if (before?.mode === LINK || after?.mode === LINK || (pathBytes && !isUtf8(pathBytes)))
    return false
  const file = await fs.open(workspace, path).catch((error: unknown) => {
    if (!hasCode(error, 'FILE_NOT_FOUND')) throw error
    return undefined
  })
  const expect = file ? await sha256(file.chunks) : null
  // The path has become a link to another file.
  if (file && file.path !== path) return false
  const [old, wanted] = await Promise.all(
    [before, after].map(async (version) => (version ? sha256(await contentOf(version)) : null)),
  )
  if (expect !== wanted && expect !== old) {
    const read = async (): Promise<Buffer> => buffer((await fs.open(workspace, path)).chunks)
    const combined = file && (await combine(change, { mode: PLAIN, size: file.size, read }))
    if (!combined) return false
    await fs.write(workspace, path, combined, { expect })
  } else if (expect !== wanted && after) {
    await fs.write(workspace, path, await contentOf(after), { expect })
  } else if (expect !== wanted) {
    await using at = await locate(workspace, path, 'write')
    await unlink(at.folder.at(at.name))
  }
  if (after && after.mode !== (before?.mode ?? PLAIN))
    await setExecutable(workspace, path, after.mode === EXECUTABLE)
  return true
}

/** Returns the conflicts. What git ignores is left out, as it was when the child got its copy. */
export async function mergeIntoDirectory(
  fs: FileSystem,
  workspace: WorkspaceRef,
  trees: Trees,
  { base, child, session }: MergeRequest,
): Promise<Merged['conflicts']> {
  const conflicts: Merged['conflicts'] = []
  for await (const change of trackedChanges(trees, base ?? undefined, child ?? undefined)) {
    if (await apply(fs, workspace, change).catch(refused)) continue
    const { path, after } = change
    conflicts.push({ path, deleted: !after })
    const aside = `${CONFLICTS_FOLDER}/${session}/${path}`
    if (after) await fs.write(workspace, aside, await contentOf(after)).catch(refused)
  }
  if (conflicts.some(({ deleted }) => !deleted))
    await fs.write(workspace, `${CONFLICTS_FOLDER}/.gitignore`, IGNORE_ALL).catch(refused)
  return conflicts
}
