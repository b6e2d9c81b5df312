import type { Approval, PendingQuestion } from '@drover/client'
import type { ReactNode } from 'react'
import { Await, type Loaded, useLoad, useSigned } from '../shell/data.tsx'
import { Link } from '../shell/router.tsx'
import { ago } from '../text/format.ts'
import { ApprovalForm, QuestionForm } from './forms.tsx'

type Waiting = Approval | PendingQuestion

/** How many approvals, and how many questions, to show. More appear as these are answered. */
const SHOWN = 100

/**
 * Lists the pending approvals and questions of all sessions, or of one session and its subagents. A
 * session with no parked call has none.
 */
export function useWaiting(session?: string, parked = true): Loaded<Waiting[]> {
  const { drover } = useSigned()
  const load = async (signal: AbortSignal): Promise<Waiting[]> => {
    const query = { session, signal, limit: SHOWN }
    const lists = !parked
      ? []
      : await Promise.all([drover.approvals(query), drover.questions(query)])
    return lists.flat().sort((a, b) => a.askedAt.localeCompare(b.askedAt))
  }
  return useLoad(`${session} ${parked}`, load, 1000)
}

export function WaitingCard({ item, linked }: { item: Waiting; linked: boolean }): ReactNode {
  const isApproval = 'arguments' in item
  return (
    <article className="card stack waiting-card">
      <div className="row wrap">
        <h2 className="grow">{isApproval ? `Allow ${item.name}?` : 'The agent asks'}</h2>
        <span className="muted">
          {isApproval && item.principal && `for ${item.principal} · `}
          {ago(item.askedAt)}
          {item.expiresAt && ` · until ${new Date(item.expiresAt).toLocaleString()}`}
        </span>
        {linked && (
          <Link className="muted" to={`/sessions/${item.session}`}>
            Open session
          </Link>
        )}
      </div>
      {isApproval ? <ApprovalForm approval={item} /> : <QuestionForm asked={item} />}
    </article>
  )
}

export function InboxPage({ waiting }: { waiting: Loaded<Waiting[]> }): ReactNode {
  return (
    <>
      <title>Inbox · Drover</title>
      <header className="page-header">
        <h1>Approvals and questions</h1>
      </header>
      <div className="scroll">
        <div className="column stack">
          <Await of={waiting}>
            {(items) =>
              items.length === 0 ? (
                <p className="empty">Nothing is waiting for a person.</p>
              ) : (
                items.map((item) => <WaitingCard key={item.id} item={item} linked />)
              )
            }
          </Await>
        </div>
      </div>
    </>
  )
}
