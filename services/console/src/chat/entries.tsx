import type { SessionHandle } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import type { Entry, TurnEntry } from '@drover/session/transcript'
import { memo, type ReactNode } from 'react'
import { useAction } from '../shell/data.tsx'
import { Link, navigate } from '../shell/router.tsx'
import { Code, Disclosure, Json } from '../text/code.tsx'
import { Images } from '../text/content.tsx'
import { count, dollars, duration } from '../text/format.ts'
import { Markdown } from '../text/markdown.tsx'
import { Rendered } from './renderers.tsx'
import { ToolCard } from './tool-card.tsx'

const LONG_MESSAGE = 20_000

export function Reply({
  text,
  reasoning,
  thinking,
}: {
  text: string
  reasoning?: string
  thinking?: boolean
}): ReactNode {
  return (
    <>
      {reasoning && (
        <Disclosure
          className="aside"
          summary={thinking ? 'Thinking…' : 'Reasoning'}
          open={thinking}
        >
          <Markdown text={reasoning} />
        </Disclosure>
      )}
      {text && <Markdown text={text} />}
    </>
  )
}

function Told({ session, event }: { session: SessionHandle; event: SessionEvent }): ReactNode {
  switch (event.type) {
    case 'user/message': {
      const { content, source } = event.data
      const text = textOf(content)
      const body = (
        <>
          {source || text.length > LONG_MESSAGE ? <Code text={text} /> : text}
          <Images session={session} content={content} />
        </>
      )
      if (!source) return <div className="user">{body}</div>
      return (
        <Disclosure className="aside" summary={`Context from ${source}`}>
          {body}
        </Disclosure>
      )
    }
    case 'assistant/message':
      return <Reply text={event.data.text} reasoning={event.data.reasoning} />
    case 'assistant/attempt':
      return (
        <p className="notice">
          Attempt {event.data.attempt} failed: {event.data.error.message}{' '}
          <code>{event.data.error.code}</code>
        </p>
      )
    case 'inbox/dropped':
      return (
        <p className="notice">
          {event.data.ids.length === 1 ? 'A message was' : `${event.data.ids.length} messages were`}{' '}
          {event.data.reason} before the model saw any of it.
        </p>
      )
    case 'compaction/applied':
      return <p className="notice">The conversation was compacted here. The log stays whole.</p>
    case 'session/forked':
      return (
        <p className="notice">
          Forked from <Link to={`/sessions/${event.data.from}`}>{event.data.from}</Link>.
        </p>
      )
    default:
      return (
        <Rendered event={event}>
          <Disclosure className="aside" summary={event.type}>
            <Json value={event.data} />
          </Disclosure>
        </Rendered>
      )
  }
}

function TurnEnd({
  session,
  entry: { seq, turn, reason, error, usage, ms },
}: {
  session: SessionHandle
  entry: TurnEntry
}): ReactNode {
  const { busy, failure, act } = useAction()
  const { inputTokens, outputTokens, cachedInputTokens, cost, estimated } = usage
  const facts = [
    duration(ms),
    `${estimated ? 'about ' : ''}${count(inputTokens)} in, ${count(outputTokens)} out`,
    ...(cachedInputTokens
      ? [`${Math.round((100 * cachedInputTokens) / inputTokens)}% cached`]
      : []),
    cost === undefined ? 'cost unknown' : dollars(cost),
  ]
  return (
    <div className="turn-end">
      {reason !== 'completed' && (
        <p className={reason === 'error' ? 'failure' : 'notice'}>
          {reason === 'cancelled'
            ? 'Stopped.'
            : `The turn ended with ${reason}${error ? `: ${error.message}` : '.'}`}
        </p>
      )}
      <div className="row wrap muted">
        <span className="grow">{facts.join(' · ')}</span>
        <Link to={`/sessions/${session.id}/workspace?turn=${turn}`}>Diff</Link>
        <Link to={`/sessions/${session.id}/trajectory?seq=${seq}`}>Trace</Link>
        <button
          type="button"
          className="quiet"
          disabled={busy}
          onClick={() =>
            act(async () => navigate(`/sessions/${(await session.fork({ at: seq })).id}`))
          }
        >
          Fork
        </button>
      </div>
      {failure}
    </div>
  )
}

export const EntryView = memo(function EntryView({
  session,
  entry,
}: {
  session: SessionHandle
  entry: Entry
}): ReactNode {
  if (entry.kind === 'call') return <ToolCard session={session} call={entry} />
  return entry.kind === 'turn' ? (
    <TurnEnd session={session} entry={entry} />
  ) : (
    <Told session={session} event={entry.event} />
  )
})
