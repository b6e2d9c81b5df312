/** The end of a conversation: what is being written, what it waits for, and what is queued. */
import type { Wait } from '@drover/contracts/waiting'
import type { LoopState } from '@drover/session/state'
import { Hourglass, MessageSquare } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { describeWait, isFault } from '../fleet/waits.ts'
import { isWorking } from '../session/log.ts'
import { useSession } from '../sessions/queries.ts'
import { Link } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { useLimited } from '../text/limited.tsx'
import { Empty } from '../ui/states.tsx'
import type { ChatContext } from './context.ts'
import { Reply } from './entries.tsx'
import { Bubble } from './message.tsx'
import { Ticker } from './ticker.tsx'

/**
 * When to ask what a turn waits for, in milliseconds since its last event. Most waits last only a
 * moment, and one gives way to the next with no event. After these, the summary's poll takes over.
 */
const ASK_AFTER_MS = [1000, 3000, 7000]
const SHOWN_QUEUED = 10

/** What the turn waits for, once it is parked or its log has stood still. */
function useWaits(id: string, state: LoopState): readonly Wait[] {
  const { head } = state
  const isParked = !isWorking(state)
  const { data, refetch } = useSession(id)
  const [stalledAt, setStalledAt] = useState<number>()
  useEffect(() => {
    if (isParked) return
    const ask = () => refetch({ cancelRefetch: false }).then(() => setStalledAt(head))
    const timers = ASK_AFTER_MS.map((ms) => setTimeout(ask, ms))
    return () => timers.forEach(clearTimeout)
  }, [head, isParked, refetch])
  return (isParked || stalledAt === head) && data?.head === head ? data.waitingFor : []
}

function Progress({ chat: { session, log } }: { chat: ChatContext }): ReactNode {
  const { can } = useSigned()
  const { cancel, turn } = log.state
  const waits = useWaits(session.id, log.state)
  const objects = new Intl.ListFormat('en').format(new Set(waits.map(describeWait)))
  const isStuck = waits.some(isFault)
  const retryAt = waits[0]?.kind === 'retry' ? turn?.step?.retryAt : undefined
  return (
    <p className="progress" data-stuck={isStuck || undefined}>
      {isWorking(log.state) && !isStuck ? <span className="spinner" /> : <Hourglass />}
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
  const isActive = state.turn || isWorking(state)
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
