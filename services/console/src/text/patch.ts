/** Reads unified diffs. */
import { parsePatch, type StructuredPatch, structuredPatch } from 'diff'

/** One line of a diff, with its numbers in the old and the new file. A `note` is not in either. */
export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'note'
  text: string
  before?: number
  after?: number
}

/** What changed in one file. */
export interface FileDiff {
  path: string
  change: 'added' | 'deleted' | 'changed'
  lines: DiffLine[]
  added: number
  removed: number
}

/** Finding a longer edit would stall the page, so the whole text counts as replaced. */
const MAX_EDIT_LINES = 2000

/** The data of a binary file in a patch. Its lines have no spaces, unlike the next file's header. */
const BINARY_DATA = /^GIT binary patch\n(?:literal \d+\n[^ ]*\n\n)+/gm

function linesOf({ hunks }: Pick<StructuredPatch, 'hunks'>): DiffLine[] {
  return hunks.flatMap(({ oldStart, newStart, lines }, index) => {
    let [before, after] = [oldStart, newStart]
    const drawn = lines.map((line): DiffLine => {
      const text = line.slice(1)
      if (line[0] === '+') return { kind: 'added', text, after: after++ }
      if (line[0] === '-') return { kind: 'removed', text, before: before++ }
      if (line[0] === '\\') return { kind: 'note', text: text.trim() }
      return { kind: 'same', text, before: before++, after: after++ }
    })
    return index > 0 ? [{ kind: 'note' as const, text: '⋯' }, ...drawn] : drawn
  })
}

function fileOf(path: string, change: FileDiff['change'], lines: DiffLine[]): FileDiff {
  const total = (wanted: string): number => lines.filter(({ kind }) => kind === wanted).length
  return { path, change, lines, added: total('added'), removed: total('removed') }
}

/** The files of a patch. A plugin may write anything as a patch, which then gives undefined. */
export function filesOf(patch: string): FileDiff[] | undefined {
  let files: StructuredPatch[]
  try {
    files = parsePatch(patch.replace(BINARY_DATA, 'Binary files differ\n'))
  } catch {
    return undefined
  }
  if (!files.every(({ isGit, hunks }) => isGit || hunks.length > 0)) return undefined
  return files.map((file) => {
    const { isGit, isCreate, isDelete, isBinary, oldMode, newMode } = file
    const name = (isDelete ? file.oldFileName : file.newFileName) ?? ''
    const notes = [
      isBinary && 'Binary file',
      oldMode && newMode && `Mode changed from ${oldMode} to ${newMode}`,
    ].flatMap((text): DiffLine[] => (text ? [{ kind: 'note', text }] : []))
    const change = isCreate ? 'added' : isDelete ? 'deleted' : 'changed'
    return fileOf(isGit ? name.slice(2) : name, change, [...notes, ...linesOf(file)])
  })
}

/** Compares two texts. Every line of both is in the result. */
export function compare(before: string, after: string, path = ''): FileDiff {
  const signed = (sign: string, text: string) => text.split('\n').map((line) => sign + line)
  const whole = (lines: string[]) => [{ oldStart: 1, newStart: 1, oldLines: 0, newLines: 0, lines }]
  const options = { context: Number.MAX_SAFE_INTEGER, maxEditLength: MAX_EDIT_LINES }
  // With a line feed after each, a final line feed shows as an empty line and needs no note.
  const hunks =
    before === after
      ? whole(signed(' ', before))
      : (structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', options)?.hunks ??
        whole([...signed('-', before), ...signed('+', after)]))
  return fileOf(path, 'changed', linesOf({ hunks }))
}
