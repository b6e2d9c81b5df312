import { createElement, memo, type ReactNode, useMemo } from 'react'
import { Code } from './code.tsx'
import { useLimited } from './limited.tsx'
import { compare, type DiffLine, type FileDiff, filesOf } from './patch.ts'
import { drawSpans, Exact, languageOf, nodes, useSpans } from './spans.tsx'
import './code.css'

const SHOWN_LINES = 500
const SHOWN_FILES = 20
const SIGNS = { added: '+', removed: '−', same: ' ', note: ' ' }

/** How many lines were added and removed. */
export function DiffStat({ added, removed }: Pick<FileDiff, 'added' | 'removed'>): ReactNode {
  return (
    <span className="diff-stat">
      {added > 0 && <ins>+{added}</ins>} {removed > 0 && <del>−{removed}</del>}
    </span>
  )
}

function Lines({ file, numbered }: { file: FileDiff; numbered: boolean }): ReactNode {
  const [lines, more] = useLimited(file.lines, SHOWN_LINES, 'line')
  // Each side is highlighted as the text that it is, or a string opened on both would close itself.
  const side = (other: DiffLine['kind']): string =>
    lines.map(({ kind, text }) => (kind === other || kind === 'note' ? '' : text)).join('\n')
  const before = useSpans(side('added'), languageOf(file.path))
  const after = useSpans(side('removed'), languageOf(file.path))
  const draw = (line: DiffLine, index: number): ReactNode => {
    const Text = line.kind === 'added' ? 'ins' : line.kind === 'removed' ? 'del' : 'span'
    const spans = (line.kind === 'removed' ? before : after)[index] ?? []
    return (
      <div className="diff-line" data-kind={line.kind}>
        {numbered && <span className="diff-number" data-line={line.before} />}
        {numbered && <span className="diff-number" data-line={line.after} />}
        <span className="diff-sign">{SIGNS[line.kind]}</span>
        <Text>{line.kind === 'note' ? line.text : drawSpans(spans, true)}</Text>
      </div>
    )
  }
  return (
    <>
      {nodes(lines.map(draw))}
      {more}
    </>
  )
}

/** One file's changes, under its path. */
const FileChanges = memo(function FileChanges({ file }: { file: FileDiff }): ReactNode {
  return (
    <div className="diff">
      <div className="diff-header">
        <code>
          <Exact text={file.path} />
        </code>
        {file.change !== 'changed' && <span>{file.change}</span>}
        <DiffStat {...file} />
      </div>
      <Lines file={file} numbered />
    </div>
  )
})

/** The changes of several files. */
export function FileDiffs({ files }: { files: readonly FileDiff[] }): ReactNode {
  const [shown, more] = useLimited(files, SHOWN_FILES, 'file')
  return (
    <>
      {nodes(shown.map((file) => createElement(FileChanges, { file })))}
      {more}
    </>
  )
}

/** A unified diff of any number of files. */
export const Diff = memo(function Diff({ patch }: { patch: string }): ReactNode {
  const files = useMemo(() => filesOf(patch), [patch])
  return files ? <FileDiffs files={files} /> : <Code language="diff" text={patch} />
})

interface TextDiffProps {
  before: string
  after: string
  /** A file name, which chooses the highlighting. */
  name?: string
}

/** Two texts in full, with what differs marked. */
export function TextDiff({ before, after, name }: TextDiffProps): ReactNode {
  const file = useMemo(() => compare(before, after, name), [before, after, name])
  return (
    <div className="diff">
      <Lines file={file} numbered={false} />
    </div>
  )
}
