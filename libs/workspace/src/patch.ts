import { isUtf8 } from 'node:buffer'
import type { FileChange } from '@drover/plugin'

/** A larger file appears in a patch by name only. */
const MAX_FILE_BYTES = 4 * 1024 * 1024
/**
 * The time to find the shortest diff grows with the square of its length. Past this many lines, the
 * patch replaces the whole file.
 */
const MAX_EDIT_LINES = 1000

/** Formats one file's change as a git patch, which `git apply` accepts. */
export async function patchOf({ path, before, after }: FileChange): Promise<string> {
  if (before && after && (before.mode === '120000') !== (after.mode === '120000'))
    return (await patchOf({ path, before })) + (await patchOf({ path, after }))
  const { formatPatch, structuredPatch } = await import('diff')
  const [oldFileName, newFileName] = [
    before ? `a/${path}` : '/dev/null',
    after ? `b/${path}` : '/dev/null',
  ]
  const sameMode = before?.mode === after?.mode
  const header = {
    ...{ oldFileName, newFileName, oldHeader: undefined, newHeader: undefined },
    ...{ isGit: true, isCreate: !before, isDelete: !after },
    ...(!sameMode && { oldMode: before?.mode, newMode: after?.mode }),
  }
  const [old, now] = await Promise.all(
    [before, after].map(async (version) => {
      if (!version) return ''
      const bytes = version.size <= MAX_FILE_BYTES && (await version.read())
      return bytes && !bytes.includes(0) && isUtf8(bytes)
        ? Buffer.from(bytes).toString()
        : undefined
    }),
  )
  if (old === undefined || now === undefined)
    return `${formatPatch({ ...header, hunks: [] })}Binary files ${oldFileName} and ${newFileName} differ\n`

  const shortest = structuredPatch('', '', old, now, undefined, undefined, {
    context: 3,
    maxEditLength: MAX_EDIT_LINES,
  })
  if (shortest) return formatPatch({ ...header, hunks: shortest.hunks })
  const [removed, added] = [linesOf('-', old), linesOf('+', now)]
  const lines = removed.lines.concat(added.lines)
  return formatPatch({
    ...header,
    hunks: [{ oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines }],
  })
}

function linesOf(sign: string, text: string): { lines: string[]; count: number } {
  const lines = text.split('\n').map((line) => sign + line)
  if (lines.at(-1) === sign) return { lines: lines.slice(0, -1), count: lines.length - 1 }
  return { lines: [...lines, '\\ No newline at end of file'], count: lines.length }
}
