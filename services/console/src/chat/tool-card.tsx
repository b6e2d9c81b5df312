import type { SessionHandle } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import type { CallEntry } from '@drover/session/transcript'
import type { ReactNode } from 'react'
import { Link } from '../shell/router.tsx'
import { Code, Disclosure, Json } from '../text/code.tsx'
import { Images } from '../text/content.tsx'
import { gist, parsed } from '../text/format.ts'
import { Table } from '../text/markdown.tsx'
import { Rendered } from './renderers.tsx'

const MARKS = { pending: '○', running: '◐', waiting: '◷', done: '✓', failed: '✕' }

function Result({
  event: { data },
  args,
}: {
  event: SessionEvent<'tool/result'>
  args: string
}): ReactNode {
  const { presentation } = data
  const text = textOf(data.content)
  if (presentation?.kind === 'terminal')
    return <Code look="terminal" text={`$ ${presentation.command}\n${text}`} />
  if (presentation?.kind === 'diff') return <Code look="diff" text={presentation.patch} />
  if (presentation?.kind === 'table')
    return <Table columns={presentation.columns} rows={presentation.rows} />
  return (
    <>
      <Json value={parsed(args)} />
      {presentation?.title && <p className="muted">{presentation.title}</p>}
      {text && <Code text={text} />}
    </>
  )
}

/** A tool call as one line that expands to its details. */
export function ToolCard({
  session,
  call,
}: {
  session: SessionHandle
  call: CallEntry
}): ReactNode {
  const { name, status, result, progress, decided, parked } = call
  const child =
    parked?.data.kind === 'subagent'
      ? (parked.data.detail as { session?: string }).session
      : undefined
  const summary = (
    <>
      <span className={`mark ${status}`} role="img" aria-label={status}>
        {MARKS[status]}
      </span>
      <strong>{name}</strong>
      <span className="gist">{gist(call.arguments)}</span>
      {result?.data.code && <code className="code">{result.data.code}</code>}
    </>
  )
  return (
    <div className="tool">
      <Disclosure summary={summary} open={progress !== undefined}>
        {result ? (
          <Rendered event={result} tool={name}>
            <Result event={result} args={call.arguments} />
            <Images session={session} content={result.data.content} />
          </Rendered>
        ) : progress === undefined ? (
          <Json value={parsed(call.arguments)} />
        ) : (
          <Code look="terminal" text={progress} />
        )}
        {decided && (
          <p className="muted">
            {decided.data.decision === 'allow' ? 'Allowed' : 'Denied'}{' '}
            {decided.data.principal && `by ${decided.data.principal}`}{' '}
            {decided.data.reason && `· ${decided.data.reason}`}
          </p>
        )}
      </Disclosure>
      {child && <Link to={`/sessions/${child}`}>Open session</Link>}
    </div>
  )
}
