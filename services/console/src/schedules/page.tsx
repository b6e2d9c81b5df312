import type { Schedule } from '@drover/client'
import { CalendarClock, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { usePages } from '../shell/api.ts'
import { Link } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import type { ViewProps } from '../shell/views.ts'
import { NEW } from '../ui/form.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { Editor } from './editor.tsx'
import { SchedulePage } from './schedule.tsx'
import { SCHEDULES, Status } from './status.tsx'
import { describeTiming } from './timing.ts'
import './schedules.css'

const COLUMNS: Column<Schedule>[] = [
  { header: 'Name', cell: ({ id }) => id },
  { header: 'When', wideOnly: true, width: '38%', cell: describeTiming },
  { header: 'Agent', wideOnly: true, cell: ({ run }) => run?.agent },
  { header: 'Status', width: '6rem', cell: (schedule) => <Status {...schedule} /> },
  { header: 'Next', width: '7.5rem', cell: ({ next: [at] }) => at && <Time at={at} /> },
]

function ScheduleList(): ReactNode {
  const { can } = useSigned()
  const schedules = usePages<Schedule>(
    ['schedules'],
    (drover, after, request) =>
      drover.request('GET', '/v1/schedules', { ...request, query: { after } }),
    { poll: true },
  )
  return (
    <Page
      title="Schedules"
      actions={
        can('run') && (
          <Link className="button primary" to={`/schedules/${NEW}`}>
            <Plus />
            New schedule
          </Link>
        )
      }
    >
      <Await of={schedules}>
        {(items) =>
          items.length > 0 ? (
            <Table
              label="Schedules"
              items={items}
              columns={COLUMNS}
              keyOf={({ id }) => id}
              linkOf={({ id }) => `/schedules/${id}`}
              onEnd={schedules.more}
              remember="schedules"
            />
          ) : (
            <Empty icon={CalendarClock} title="No schedules">
              A schedule starts runs by itself: at set times, at an interval, or once.
            </Empty>
          )
        }
      </Await>
    </Page>
  )
}

export default function Schedules({ path: [id, part] }: ViewProps): ReactNode {
  const { can } = useSigned()
  if (id === NEW && can('run'))
    return (
      <Page title="New schedule" parent={SCHEDULES}>
        <Editor />
      </Page>
    )
  return id && id !== NEW ? (
    <SchedulePage key={id} id={id} isEditing={part === 'edit'} />
  ) : (
    <ScheduleList />
  )
}
