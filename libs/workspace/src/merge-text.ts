import { isDeepStrictEqual } from 'node:util'

/** Past this many changed lines, a diff is too slow to find, and the merge counts as a conflict. */
const MAX_EDIT_LINES = 1000

/** Replaces the base's lines from `start` up to `end`. */
interface Hunk {
  start: number
  end: number
  text: string
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

async function hunksOf(base: string[], changed: string): Promise<Hunk[] | undefined> {
  const { diffArrays } = await import('diff')
  const parts = diffArrays(base, linesOf(changed), { maxEditLength: MAX_EDIT_LINES })
  if (!parts) return undefined
  const hunks: Hunk[] = []
  let at = 0
  for (const { added, removed, value } of parts) {
    const start = at
    if (!added) at += value.length
    if (!added && !removed) continue
    const last = hunks.at(-1)
    const text = added ? value.join('') : ''
    if (last?.end === start) Object.assign(last, { end: at, text: last.text + text })
    else hunks.push({ start, end: at, text })
  }
  return hunks
}

/**
 * Merges two edits of a text by line. Returns undefined if they conflict: as in git, that is when
 * they change the same or adjacent lines differently.
 */
export async function mergeText(
  base: string,
  ours: string,
  theirs: string,
): Promise<string | undefined> {
  const lines = linesOf(base)
  const [a, b] = await Promise.all([hunksOf(lines, ours), hunksOf(lines, theirs)])
  if (!a || !b) return undefined
  let merged = ''
  let last: Hunk | undefined
  for (const hunk of [...a, ...b].sort((x, y) => x.start - y.start)) {
    if (isDeepStrictEqual(hunk, last)) continue
    if (last && hunk.start <= last.end) return undefined
    merged += lines.slice(last?.end ?? 0, hunk.start).join('') + hunk.text
    last = hunk
  }
  return merged + lines.slice(last?.end ?? 0).join('')
}
