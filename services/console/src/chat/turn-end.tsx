import type { Content, Part } from '@drover/contracts/content'
import type { TurnEndReason } from '@drover/contracts/runs'
import type { TurnEntry } from '@drover/session/transcript'
import { GitFork, RotateCcw } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Turn } from '../session/outline.ts'
import { useWrite } from '../shell/api.ts'
import { Link, navigate } from '../shell/router.tsx'
import { count, dollars, duration } from '../text/format.ts'
import { Notice } from '../ui/badge.tsx'
import { Button, CopyButton, IconButton } from '../ui/button.tsx'
import { explain } from '../ui/explain.ts'
import type { ChatContext } from './context.ts'

const ENDINGS: Record<Exclude<TurnEndReason, 'completed'>, string> = {
  cancelled: 'Stopped.',
  blocked: 'The turn was blocked.',
  'max-tokens': 'The reply reached its length limit.',
  budget: 'The turn reached a limit.',
  error: 'The turn failed.',
}

const GO_ON = 'Go on from where you were. Do not repeat a call that has its result.'

/** Asking again after a tool has run would invite the model to repeat its effect. */
function retryOf({ messages, madeCalls }: Turn, reason: TurnEndReason): Content {
  const [first, ...others] = messages
  if (!first || madeCalls || reason === 'max-tokens') return GO_ON
  if (others.length === 0) return first
  return messages.flatMap((content): Part[] =>
    typeof content === 'string' ? [{ type: 'text', text: content }] : content,
  )
}

function factsOf({ ms, usage }: TurnEntry): string {
  const { inputTokens, outputTokens, cachedInputTokens, cost, estimated } = usage
  if (inputTokens + outputTokens === 0) return duration(ms)
  return [
    duration(ms),
    `${estimated ? 'about ' : ''}${count(inputTokens)} in, ${count(outputTokens)} out`,
    cachedInputTokens && `${Math.round((100 * cachedInputTokens) / inputTokens)}% cached`,
    cost !== undefined && dollars(cost),
  ]
    .filter(Boolean)
    .join(' · ')
}

/** How a turn ended, what it cost, and what can be done with it. */
export function TurnEnd({ chat, entry }: { chat: ChatContext; entry: TurnEntry }): ReactNode {
  const { session, log, canSend, canFork } = chat
  const { seq, turn: number, reason, error } = entry
  const turn = log.outline.turns.get(number)
  const forking = useWrite(async () =>
    navigate(`/sessions/${(await session.fork({ at: seq })).id}`),
  )
  // The key is the turn's, so two people who retry it start one turn between them.
  const idempotencyKey = `retry ${session.id} ${log.events[seq - 1]?.time}`
  const retrying = useWrite((_, failed: Turn) =>
    session.send(retryOf(failed, reason), { idempotencyKey }),
  )
  const isLast =
    number === log.state.turns && log.state.inbox.every(({ mode }) => mode === 'inject')

  return (
    <div className="turn-end">
      {reason === 'cancelled' && <p className="muted">{ENDINGS.cancelled}</p>}
      {reason !== 'completed' && reason !== 'cancelled' && (
        <Notice tone={reason === 'error' && isLast ? 'danger' : 'warning'}>
          <div className="row">
            <p className="grow">
              <strong>{ENDINGS[reason]}</strong> {error && explain(new Error(error.message))}
            </p>
            {canSend && isLast && turn && (
              <Button
                icon={RotateCcw}
                isPending={retrying.isPending}
                onPress={() => retrying.mutate(turn)}
              >
                {reason === 'max-tokens' ? 'Continue' : 'Retry'}
              </Button>
            )}
          </div>
        </Notice>
      )}
      <div className="turn-facts row">
        <span className="grow">{factsOf(entry)}</span>
        {turn?.madeCalls && (
          <Link to={`/sessions/${session.id}/workspace?turn=${number}`}>Changes</Link>
        )}
        <Link to={`/sessions/${session.id}/trajectory?seq=${seq}`}>Trace</Link>
        {turn?.answer && <CopyButton text={turn.answer} label="Copy the reply" />}
        {canFork && (
          <IconButton
            icon={GitFork}
            label="Fork from here"
            isPending={forking.isPending}
            onPress={() => forking.mutate()}
          />
        )}
      </div>
    </div>
  )
}
