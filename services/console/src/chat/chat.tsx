import { Circle, CircleCheck, CircleDot, ListChecks, SquareTerminal } from 'lucide-react'
import { createElement, type ReactNode, useRef } from 'react'
import { SessionInbox } from '../inbox/session-inbox.tsx'
import { isWorking, type SessionViewProps } from '../session/log.ts'
import type { Outline } from '../session/outline.ts'
import { Link } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Disclosure } from '../text/disclosure.tsx'
import { plural } from '../text/format.ts'
import { Notice } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { confirm } from '../ui/dialog.tsx'
import { Composer } from './composer.tsx'
import type { ChatContext } from './context.ts'
import { Conversation, type ConversationHandle } from './conversation.tsx'
import { draftOf } from './drafts.ts'
import { JobBadge } from './jobs.tsx'
import './chat.css'

const TODO_MARKS = {
  pending: [Circle, 'To do'],
  in_progress: [CircleDot, 'In progress'],
  completed: [CircleCheck, 'Done'],
} as const

function Plan({ todos }: Pick<Outline, 'todos'>): ReactNode {
  if (todos.length === 0) return null
  const done = todos.filter(({ status }) => status === 'completed').length
  const current = todos.find(({ status }) => status === 'in_progress')
  const summary = (
    <>
      <ListChecks />
      <span className="truncate">
        Plan: {done} of {todos.length} done{current && ` · ${current.content}`}
      </span>
    </>
  )
  return (
    <Disclosure className="aside" summary={summary}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <ul className="dock-list" tabIndex={0}>
        {todos.map(({ content, status }, key) => {
          const [Mark, label] = TODO_MARKS[status]
          return createElement(
            'li',
            { key, 'data-status': status },
            <Mark role="img" aria-label={label} />,
            content,
          )
        })}
      </ul>
    </Disclosure>
  )
}

function RunningJobs({
  chat,
  onShow,
}: {
  chat: ChatContext
  onShow(callId: string): void
}): ReactNode {
  const { session, log, canSend } = chat
  const jobs = log.outline.runningJobs
  if (jobs.length === 0) return null
  const stop = (): unknown =>
    confirm({
      title: 'Stop the jobs?',
      body: 'Every job of this session is killed, and a running turn is stopped too.',
      action: 'Stop',
      run: () => session.cancel(),
    })
  return (
    <Disclosure
      className="aside"
      summary={
        <>
          <SquareTerminal />
          {plural(jobs.length, 'job')} running
        </>
      }
    >
      <ul className="dock-list">
        {jobs.map((job) => (
          <li key={job.id}>
            <Button variant="quiet" onPress={() => onShow(job.callId)}>
              <code className="truncate">{job.command}</code>
            </Button>
            <JobBadge job={job} />
          </li>
        ))}
      </ul>
      {canSend && <Button onPress={stop}>Stop the jobs</Button>}
    </Disclosure>
  )
}

export function Chat({ session, summary, log }: SessionViewProps): ReactNode {
  const { me, can } = useSigned()
  const conversation = useRef<ConversationHandle>(null)
  const canSend = can('run') && !summary.rerun
  const chat = { session, log, canSend, canFork: canSend && !summary.parent }
  return (
    <>
      <Conversation chat={chat} ref={conversation} />
      <div className="dock column">
        <Plan todos={log.outline.todos} />
        <RunningJobs chat={chat} onShow={(callId) => conversation.current?.showCall(callId)} />
        {/* It comes last, so nothing that appears or grows by itself can move its buttons. */}
        <SessionInbox session={session.id} />
        {canSend ? (
          <Composer
            draft={draftOf(me, session.id)}
            onStop={log.state.turn || isWorking(log.state) ? () => session.cancel() : undefined}
            onSend={async (content, options) => {
              log.expected.set((await session.send(content, options)).seq)
              conversation.current?.showEnd()
            }}
          />
        ) : (
          <Notice>
            {summary.rerun ? (
              <>
                This is part of <Link to={`/evals/${summary.rerun}`}>a rerun</Link>, and takes no
                messages.
              </>
            ) : (
              'You can read this session, but not write to it.'
            )}
          </Notice>
        )}
      </div>
    </>
  )
}
