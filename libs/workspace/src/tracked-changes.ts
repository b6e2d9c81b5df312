/** The changes between two trees that git would track. */
import { hasCode } from '@drover/contracts/errors'
import type { FileChange, OpenFile } from '@drover/plugin'
import type { GitIgnore } from './gitignore.ts'
import { readWhole } from './read-whole.ts'
import type { Trees } from './trees/trees.ts'
import type { Tree } from './trees/types.ts'

/** A larger `.gitignore` is not applied. */
const MAX_RULES_BYTES = 256 * 1024

/** Takes each `.gitignore` from the first source that has it. */
export async function gitignoreOf(
  ...sources: ((path: string) => Promise<OpenFile>)[]
): Promise<GitIgnore> {
  const { GitIgnore } = await import('./gitignore.ts')
  return new GitIgnore(async (path) => {
    for (const open of sources) {
      const file = await open(path).catch((error: unknown) => {
        const codes = ['FILE_NOT_FOUND', 'FORBIDDEN', 'INVALID_REQUEST'] as const
        if (!codes.some((code) => hasCode(error, code))) throw error
      })
      if (file) return readWhole(file, MAX_RULES_BYTES)
    }
    return undefined
  })
}

/** A `.gitignore` that was deleted still applies, as when a whole project is. */
export async function* trackedChanges(
  trees: Trees,
  before: Tree,
  after: Tree,
): AsyncGenerator<FileChange> {
  const rules = await gitignoreOf(
    (path) => trees.open(after, path),
    (path) => trees.open(before, path),
  )
  yield* trees.changes(before, after, (path, isFolder) => rules.ignores(path, isFolder))
}
