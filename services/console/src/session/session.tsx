import { type ReactNode, useMemo } from 'react'
import { Chat } from '../chat/chat.tsx'
import { Await, useLoad, useSigned } from '../shell/data.tsx'
import { Link } from '../shell/router.tsx'
import { State } from '../shell/sidebar.tsx'
import { Trajectory } from '../trajectory/trajectory.tsx'
import { Workspace } from '../workspace/workspace.tsx'
import { useLog } from './log.ts'

const VIEWS = { chat: 'Chat', trajectory: 'Trajectory', workspace: 'Workspace' }

export function SessionPage({ id, view }: { id: string; view: string }): ReactNode {
  const { drover } = useSigned()
  const session = useMemo(() => drover.session(id), [drover, id])
  const log = useLog(session)
  const { value: summary } = useLoad(id, (signal) => session.get({ signal }), 1000)
  const View = view === 'trajectory' ? Trajectory : view === 'workspace' ? Workspace : Chat
  return (
    <>
      <title>{`${summary?.title || id} · Drover`}</title>
      <header className="page-header">
        <div className="grow">
          <h1>{summary?.title || 'Untitled'}</h1>
          <p className="muted">
            {summary && <State state={summary.state} />} {summary?.agent} · {id}
            {summary?.parent && (
              <>
                {' · subagent of '}
                <Link to={`/sessions/${summary.parent}`}>its parent</Link>
              </>
            )}
          </p>
        </div>
        <nav aria-label="Views" className="tabs">
          {Object.entries(VIEWS).map(([name, label]) => (
            <Link
              key={name}
              to={`/sessions/${id}${name === 'chat' ? '' : `/${name}`}`}
              current={name === view}
            >
              {label}
            </Link>
          ))}
        </nav>
      </header>
      <Await of={{ value: log.loaded || undefined, error: log.error }}>
        {() => <View session={session} log={log} />}
      </Await>
    </>
  )
}
