import type { Firing, Schedule } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import { History, Pause, Pencil, Play, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { SessionBadge } from '../sessions/state.tsx'
import { useApi, usePages, useWrite } from '../shell/api.ts'
import { Link, navigate } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { plural } from '../text/format.ts'
import { Badge, Notice } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { confirm } from '../ui/dialog.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { VirtualList } from '../ui/virtual-list.tsx'
import { ComingTimes } from './coming-times.tsx'
import { Editor, OVERLAPS } from './editor.tsx'
import { SCHEDULES, Status } from './status.tsx'
import { describeTiming, fullTime } from './timing.ts'

const ORPHANED: Partial<Record<string, string>> = {
  'key-revoked': 'It is paused because the key that made it was revoked.',
  'owner-erased': 'It is paused because its end user was erased.',
}

function PastRuns({ id, timezone }: Schedule): ReactNode {
  const runs = usePages<Firing>(
    ['firings', id],
    (drover, after, request) =>
      drover.request('GET', `/v1/schedules/${id}/runs`, { ...request, query: { after } }),
    { poll: true, on: ['turn/'] },
  )
  const draw = ({ scheduledAt, session, reason, skipped, error }: Firing): ReactNode => {
    const time = fullTime(scheduledAt, timezone)
    return (
      <div className="firing row wrap">
        {session && !skipped ? (
          <Link to={`/sessions/${session}`}>{time}</Link>
        ) : (
          <span>{time}</span>
        )}
        {reason ? (
          <SessionBadge session={{ state: 'idle', reason }} />
        ) : (
          <Badge tone={skipped ? undefined : 'blue'}>{skipped ? 'Skipped' : 'Running'}</Badge>
        )}
        {error && <span className="muted">{error.message}</span>}
      </div>
    )
  }
  return (
    <Await of={runs}>
      {(items) =>
        items.length > 0 ? (
          <VirtualList
            label="Past runs"
            items={items}
            keyOf={({ scheduledAt, firedAt }) => scheduledAt + firedAt}
            onEnd={runs.more}
          >
            {draw}
          </VirtualList>
        ) : (
          <Empty icon={History} title="It has not run yet" />
        )
      }
    </Await>
  )
}

function Details({ schedule }: { schedule: Schedule }): ReactNode {
  const { run, source, pausedBy = '', failures, queued, cron, principal, next } = schedule
  return (
    <div className="scroll">
      <div className="column wide stack">
        {ORPHANED[pausedBy] && (
          <Notice tone="warning">
            {ORPHANED[pausedBy]} Edit and save it, so that it acts for you.
          </Notice>
        )}
        {source === 'patch' && (
          <Notice>The operator sets this schedule in the deployment's configuration.</Notice>
        )}
        {failures > 0 && (
          <Notice tone="warning">
            The last {failures === 1 ? 'run' : plural(failures, 'run')} failed.
          </Notice>
        )}
        <div className="schedule-summary">
          <dl className="facts card">
            <dt>Status</dt>
            <dd>
              <Status {...schedule} />
            </dd>
            <dt>When</dt>
            <dd>
              {describeTiming(schedule)} {cron && <code className="muted">{cron}</code>}
            </dd>
            <dt>Message</dt>
            <dd>{run ? textOf(run.content) : 'Erased'}</dd>
            {run?.agent && (
              <>
                <dt>Agent</dt>
                <dd>{run.agent}</dd>
              </>
            )}
            <dt>Session</dt>
            <dd>
              {run?.session ? (
                <Link to={`/sessions/${run.session}`}>{run.session}</Link>
              ) : (
                'A new one each time'
              )}
            </dd>
            <dt>If still running</dt>
            <dd>
              {OVERLAPS[schedule.overlap]}
              {queued > 0 && ` (${queued} waiting)`}
            </dd>
            {principal && (
              <>
                <dt>Acts for</dt>
                <dd>
                  {principal}
                  {source === 'agent' && ', whose agent made it'}
                </dd>
              </>
            )}
          </dl>
          <section className="card stack" aria-label="Coming times">
            <h2>Coming times</h2>
            {next.length > 0 ? (
              <ComingTimes times={next} zone={schedule.timezone} />
            ) : (
              <p className="muted">{schedule.paused ? 'None while it is paused.' : 'None.'}</p>
            )}
          </section>
        </div>
        <h2>Past runs</h2>
        <div className="past-runs">
          <PastRuns {...schedule} />
        </div>
      </div>
    </div>
  )
}

export function SchedulePage({ id, isEditing }: { id: string; isEditing: boolean }): ReactNode {
  const { drover, can } = useSigned()
  const query = useApi(['schedule', id], (drover, request) => drover.schedules.get(id, request), {
    poll: true,
  })
  const schedule = query.error ? undefined : query.data
  const mayChange = schedule && can('run') && schedule.source !== 'patch'
  const setPaused = useWrite((drover, paused: boolean) =>
    drover.schedules[paused ? 'pause' : 'resume'](id),
  )

  async function remove(): Promise<void> {
    const body = 'Its list of past runs is deleted too. Their sessions stay.'
    const run = () => drover.schedules.delete(id)
    if (await confirm({ title: `Delete the schedule ${id}?`, body, action: 'Delete', run }))
      navigate(SCHEDULES.to)
  }

  const actions = mayChange && !isEditing && (
    <>
      {!ORPHANED[schedule.pausedBy ?? ''] && (
        <Button
          icon={schedule.paused ? Play : Pause}
          isPending={setPaused.isPending}
          onPress={() => setPaused.mutate(!schedule.paused)}
        >
          {schedule.paused ? 'Resume' : 'Pause'}
        </Button>
      )}
      <Menu label="Schedule actions">
        <MenuItem icon={Pencil} onAction={() => navigate(`/schedules/${id}/edit`)}>
          Edit
        </MenuItem>
        <MenuItem icon={Trash2} danger onAction={remove}>
          Delete
        </MenuItem>
      </Menu>
    </>
  )
  return (
    <Page title={id} parent={SCHEDULES} actions={actions}>
      <Await of={query}>
        {(schedule) =>
          isEditing && mayChange ? <Editor schedule={schedule} /> : <Details schedule={schedule} />
        }
      </Await>
    </Page>
  )
}
