import type { SessionSummary } from '@drover/client'
import type { ReactNode } from 'react'
import { Page } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { SessionMenu } from './actions.tsx'
import { titleOf, useSessions } from './queries.ts'
import { SessionBadge } from './state.tsx'

const COLUMNS: Column<SessionSummary>[] = [
  { header: 'Title', cell: titleOf },
  { header: 'State', width: '7rem', cell: (session) => <SessionBadge session={session} /> },
  { header: 'Agent', width: '9rem', wideOnly: true, cell: ({ agent }) => agent },
  {
    header: 'Last activity',
    width: '8rem',
    wideOnly: true,
    cell: ({ updatedAt }) => <Time at={updatedAt} />,
  },
  {
    header: 'Actions',
    hideHeader: true,
    width: '3.75rem',
    cell: (session) => <SessionMenu session={session} />,
  },
]

export default function SessionTable(): ReactNode {
  const sessions = useSessions({ limit: 100 })
  return (
    <Page title="Sessions">
      <Await of={sessions}>
        {(items) => (
          <Table
            label="Sessions"
            items={items}
            columns={COLUMNS}
            keyOf={({ id }) => id}
            linkOf={({ id }) => `/sessions/${id}`}
            onEnd={sessions.more}
          />
        )}
      </Await>
    </Page>
  )
}
