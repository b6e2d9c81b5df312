/** The end of a conversation: what is being written, what it waits for, and what is queued. */
import type { Wait } from '@drover/contracts/waiting'
import { MessageSquare } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { describeWait, isFault } from '../fleet/waits.ts'
import { useSession } from '../sessions/queries.ts'
import { Link } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { useLimited } from '../text/limited.tsx'
import { Empty } from '../ui/states.tsx'
import type { ChatContext } from './context.ts'
import { Reply } from './entries.tsx'
import { Bubble } from './message.tsx'
import { Ticker } from './ticker.tsx'

/** A turn passes through many waits that last a moment. One that lasts this long is worth naming. */
const STALLED_MS = 1000
const SHOWN_QUEUED = 10

/** What the turn waits for, once its log has stood still at `head`. */
function useWaits(id: string, head: number): readonly Wait[] {
  const { data, refetch } = useSession(id)
  const [stalledAt, setStalledAt] = useState<number>()
  useEffect(() => {
    const timer = setTimeout(() => refetch().then(() => setStalledAt(head)), STALLED_MS)
    return () => clearTimeout(timer)
  }, [head, refetch])
  return stalledAt === head && data?.head === head ? data.waitingFor : []
}

function Progress({ chat: { session, log } }: { chat: ChatContext }): ReactNode {
  const { can } = useSigned()
  const { head, cancel, turn } = log.state
  const waits = useWaits(session.id, head)
  const objects = new Intl.ListFormat('en').format(new Set(waits.map(describeWait)))
  const isStuck = waits.some(isFault)
  const retryAt = waits[0]?.kind === 'retry' ? turn?.step?.retryAt : undefined
  return (
    <p className="progress" data-stuck={isStuck || undefined}>
      <span className="spinner" />
      <span>
        <span role="status">
          {cancel ? 'Stopping…' : objects ? `Waiting for ${objects}` : 'Working…'}
        </span>
        {retryAt ? (
          <>
            , in <Ticker to={retryAt} />
          </>
        ) : (
          objects && (
            <>
              {' '}
              · <Ticker from={log.events.at(-1)?.time} />
            </>
          )
        )}
        {isStuck && can('operate') && (
          <>
            {' '}
            · <Link to="/fleet">Open Fleet</Link>
          </>
        )}
      </span>
    </p>
  )
}

export function Tail({ chat }: { chat: ChatContext }): ReactNode {
  const { session, log } = chat
  const { live, state, transcript } = log
  const [queued, more] = useLimited(
    state.inbox.filter(({ source }) => !source),
    SHOWN_QUEUED,
    'message',
  )
  const isActive = state.turn || state.inbox.some(({ mode }) => mode !== 'inject')
  const isWriting = state.turn && !state.turn.step?.reply && (live.text || live.reasoning)
  const bubbles = queued.map(({ id, content, mode }) => (
    <Bubble key={id} session={session} content={content} isUnread>
      {mode === 'followup' ? 'Queued' : 'At the next step'}
    </Bubble>
  ))
  if (!isActive && transcript.entries.length === 0 && queued.length === 0)
    return <Empty icon={MessageSquare} title="Nothing has been said yet" />
  return (
    <div className="tail">
      {!state.turn && bubbles}
      {isWriting ? (
        <Reply
          id={`reply ${transcript.entries.length}`}
          text={live.text}
          reasoning={live.reasoning}
          isThinking={!live.text}
        />
      ) : (
        isActive && <Progress chat={chat} />
      )}
      {state.turn && bubbles}
      {more}
    </div>
  )
}
