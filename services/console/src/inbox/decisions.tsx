import type { Decision } from '@drover/client'
import { DECISION_DAYS } from '@drover/contracts/inbox'
import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import { usePages } from '../shell/api.ts'
import { Exact } from '../text/spans.tsx'
import { Badge } from '../ui/badge.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { STATUSES } from './outcome.ts'

const COLUMNS: Column<Decision>[] = [
  {
    header: 'Call',
    cell: ({ name, preview }) => (
      <>
        <strong>{name}</strong> <Exact text={preview} />
      </>
    ),
  },
  {
    header: 'Outcome',
    width: '6.5rem',
    cell: ({ outcome: { status, edited } }) => (
      <Badge tone={STATUSES[status].tone}>{edited ? 'Edited' : STATUSES[status].label}</Badge>
    ),
  },
  { header: 'By', width: '24%', cell: ({ outcome }) => outcome.principal },
  { header: 'Reason', wideOnly: true, cell: ({ outcome }) => outcome.reason },
  { header: 'Session', wideOnly: true, cell: ({ title, session }) => title || session },
  {
    header: 'When',
    width: '7rem',
    align: 'end',
    wideOnly: true,
    cell: ({ outcome }) => <Time at={outcome.at} />,
  },
]

/** The record of who decided what, and why. */
export function Decisions(): ReactNode {
  const decisions = usePages(
    ['inbox', 'decisions'],
    (drover, after, request) => drover.inbox.decisions({ after }, request),
    { on: ['approval/decided'] },
  )
  return (
    <Await of={decisions}>
      {(items) =>
        items.length === 0 ? (
          <Empty icon={History} title="No decisions yet">
            The decisions of the last {DECISION_DAYS} days are listed here, with who made them and
            why.
          </Empty>
        ) : (
          <Table
            label="Decisions"
            items={items}
            columns={COLUMNS}
            keyOf={({ id }) => id}
            linkOf={({ id }) => `/inbox?item=${id}`}
            onEnd={decisions.more}
            remember="decisions"
          />
        )
      }
    </Await>
  )
}
