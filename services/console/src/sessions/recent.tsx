import { CornerDownRight, GitFork } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from '../shell/router.tsx'
import { VirtualList } from '../ui/virtual-list.tsx'
import { titleOf, useSessions } from './queries.ts'
import { lookOf } from './state.tsx'

/** The sidebar's list. */
export function RecentSessions({ current }: { current?: string }): ReactNode {
  const { data, more, error } = useSessions({ limit: 50 })
  return (
    <nav aria-label="Recent sessions" className="recent">
      <h2>Recent</h2>
      {(error || data?.length === 0) && (
        <p className="muted">{error ? 'They could not be loaded.' : 'No sessions yet.'}</p>
      )}
      <VirtualList
        label="Recent"
        items={data ?? []}
        keyOf={({ id }) => id}
        rowHeight={30}
        onEnd={more}
        remember="recent"
      >
        {(session) => {
          const [state, tone] = lookOf(session)
          return (
            <Link
              to={`/sessions/${session.id}`}
              className="place"
              current={session.id === current}
              title={session.title}
            >
              {session.parent && <CornerDownRight role="img" aria-label="Subagent" />}
              {session.forkedFrom && <GitFork role="img" aria-label="Fork" />}
              <span className="truncate grow">{titleOf(session)}</span>
              {tone && <span role="img" aria-label={state} className="dot" data-tone={tone} />}
            </Link>
          )
        }}
      </VirtualList>
    </nav>
  )
}
