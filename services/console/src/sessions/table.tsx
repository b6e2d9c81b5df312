import type { SessionSummary } from '@drover/client'
import { MessagesSquare, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Badge } from '../ui/badge.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { actionsColumn, type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { SessionMenu } from './actions.tsx'
import { Filters, queryOf } from './filters.tsx'
import { titleOf, useSessions } from './queries.ts'
import { SessionBadge } from './state.tsx'
import './table.css'

function Title(session: SessionSummary): ReactNode {
  const kind = session.parent ? 'Subagent' : session.forkedFrom && 'Fork'
  return (
    <>
      {kind && (
        <span className="session-kind">
          <Badge>{kind}</Badge>{' '}
        </span>
      )}
      {titleOf(session)}
    </>
  )
}

const COLUMNS: Column<SessionSummary>[] = [
  { header: 'Title', cell: Title },
  { header: 'State', width: '7.5rem', cell: (session) => <SessionBadge session={session} /> },
  { header: 'Agent', width: '13%', wideOnly: true, cell: ({ agent }) => agent },
  {
    header: 'Owner',
    width: '13%',
    wideOnly: true,
    cell: ({ owner }) => (
      <span className="muted" title={owner}>
        {owner?.replace(/^user:|^.*#/, '')}
      </span>
    ),
  },
  {
    header: 'Last activity',
    width: '8rem',
    wideOnly: true,
    cell: ({ updatedAt, state }) => (
      <span className="muted">{state === 'running' ? 'now' : <Time at={updatedAt} />}</span>
    ),
  },
  actionsColumn((session) => <SessionMenu session={session} />),
]

export default function SessionTable(): ReactNode {
  const { can } = useSigned()
  const query = queryOf(useParams()[0])
  const sessions = useSessions({ ...query, limit: 100 }, { poll: true })
  const filtered = Object.keys(query).length > 0
  const start = can('run') && (
    <Link to="/" className="button">
      New session
    </Link>
  )
  const nothing = filtered ? (
    <Empty icon={SearchX} title="No session matches">
      <Link to="/sessions" className="button">
        Clear the filters
      </Link>
    </Empty>
  ) : (
    <Empty icon={MessagesSquare} title="No sessions yet">
      Each conversation and each run appears here as it starts.
    </Empty>
  )
  return (
    <Page title="Sessions" actions={start}>
      <Filters />
      <Await of={sessions}>
        {(items) =>
          items.length === 0 ? (
            nothing
          ) : (
            <Table
              key={JSON.stringify(query)}
              remember={`sessions ${JSON.stringify(query)}`}
              label="Sessions"
              items={items}
              columns={COLUMNS}
              keyOf={({ id }) => id}
              linkOf={({ id }) => `/sessions/${id}`}
              onEnd={sessions.more}
            />
          )
        }
      </Await>
    </Page>
  )
}
