import type { SessionEvent } from '@drover/contracts/events'
import type { Entry } from '@drover/session/transcript'
import { Brain, GitFork, type LucideIcon, Puzzle, Shrink, TriangleAlert } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { Link } from '../shell/router.tsx'
import { Disclosure } from '../text/disclosure.tsx'
import { count } from '../text/format.ts'
import { Markdown } from '../text/markdown.tsx'
import { Value } from '../text/value.tsx'
import { explain } from '../ui/explain.ts'
import type { ChatContext } from './context.ts'
import { Dropped, Message } from './message.tsx'
import { Rendered } from './renderers.tsx'
import { ToolCard } from './tool-card.tsx'
import { TurnEnd } from './turn-end.tsx'

interface ReplyProps {
  /** Under which the reader's choice to see the reasoning is remembered. */
  id: string
  text: string
  reasoning?: string
  isThinking?: boolean
}

export function Reply({ id, text, reasoning, isThinking }: ReplyProps): ReactNode {
  return (
    <>
      {reasoning && (
        <Disclosure
          id={id}
          className="aside"
          open={isThinking}
          summary={
            <>
              <Brain />
              {isThinking ? 'Thinking…' : 'Reasoning'}
            </>
          }
        >
          <Markdown text={reasoning} />
        </Disclosure>
      )}
      {text && <Markdown text={text} />}
    </>
  )
}

function Remark({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <p className="remark">
      <Icon />
      <span>{children}</span>
    </p>
  )
}

function EventView({
  chat,
  event,
  index,
}: {
  chat: ChatContext
  event: SessionEvent
  index: number
}): ReactNode {
  switch (event.type) {
    case 'user/message':
      return <Message chat={chat} event={event} />
    case 'inbox/dropped':
      return <Dropped chat={chat} event={event} />
    case 'assistant/message':
      return <Reply id={`reply ${index}`} text={event.data.text} reasoning={event.data.reasoning} />
    case 'assistant/attempt': {
      const { attempt, error } = event.data
      const next = chat.log.transcript.entries[index + 1]
      if (next?.kind === 'turn' && next.error?.message === error.message) return null
      return (
        <Remark icon={TriangleAlert}>
          Attempt {attempt} failed. {explain(new Error(error.message))}
        </Remark>
      )
    }
    case 'compaction/applied': {
      const { tokens } = event.data
      return (
        <Remark icon={Shrink}>
          The model's view of the conversation was shortened here
          {tokens && `, from about ${count(tokens.before)} tokens to ${count(tokens.after)}`}.
        </Remark>
      )
    }
    case 'session/forked':
      return (
        <Remark icon={GitFork}>
          Forked from <Link to={`/sessions/${event.data.from}`}>another session</Link> at this
          point.
        </Remark>
      )
    default:
      return (
        <Rendered event={event}>
          <Disclosure
            id={`${event.seq}`}
            className="aside"
            summary={
              <>
                <Puzzle />
                {event.type}
              </>
            }
          >
            <Value value={event.data} />
          </Disclosure>
        </Rendered>
      )
  }
}

/** The entry at `index` of the transcript. `chat` is new when the log is, so only scrolling skips it. */
export const EntryView = memo(function EntryView({
  chat,
  entry,
  index,
}: {
  chat: ChatContext
  entry: Entry
  index: number
}): ReactNode {
  if (entry.kind === 'call') return <ToolCard chat={chat} call={entry} />
  if (entry.kind === 'turn') return <TurnEnd chat={chat} entry={entry} />
  return <EventView chat={chat} event={entry.event} index={index} />
})
