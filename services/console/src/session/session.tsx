import { ApiError } from '@drover/client'
import { Download, FlaskConical, Trash2 } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useMemo } from 'react'
import { Chat } from '../chat/chat.tsx'
import { SessionMenu } from '../sessions/actions.tsx'
import { titleOf, useSession } from '../sessions/queries.ts'
import { SessionBadge } from '../sessions/state.tsx'
import { useWrite } from '../shell/api.ts'
import { Link, navigate } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { download } from '../text/download.ts'
import { dollars } from '../text/format.ts'
import { MenuItem } from '../ui/menu.tsx'
import { Page, Tabs } from '../ui/page.tsx'
import { Await, Empty, Loading } from '../ui/states.tsx'
import { useLog } from './log.ts'
import './session.css'

const Trajectory = lazy(async () => ({
  default: (await import('../trajectory/trajectory.tsx')).Trajectory,
}))
const Workspace = lazy(async () => ({
  default: (await import('../workspace/workspace.tsx')).Workspace,
}))

const VIEWS = { chat: 'Chat', trajectory: 'Trajectory', workspace: 'Workspace' }
const SESSIONS = { to: '/sessions', label: 'Sessions' }

interface Props {
  id: string
  view: string
}

function Frame({ id, view }: Props): ReactNode {
  const { drover, can } = useSigned()
  const session = useMemo(() => drover.session(id), [drover, id])
  const query = useSession(id)
  const { data: summary } = query
  const log = useLog(id, summary?.head)
  const exporting = useWrite(async () => download(await session.export(), `${id}.jsonl`))

  const error = query.error ?? log.error
  if (summary && error instanceof ApiError && error.status === 404)
    return (
      <Page title={titleOf(summary)} parent={SESSIONS}>
        <Empty icon={Trash2} title="This session was deleted">
          <Link to="/sessions">Go to the sessions</Link>
        </Empty>
      </Page>
    )

  const tabs = Object.entries(VIEWS).map(([name, label]) => ({
    to: `/sessions/${id}${name === 'chat' ? '' : `/${name}`}`,
    label,
    current: name === view,
  }))
  const { cost } = log.state.usage
  const facts = [
    summary?.agent,
    summary?.workspace && `in ${summary.workspace}`,
    cost && dollars(cost),
  ]
  return (
    <Page
      title={summary ? titleOf(summary) : 'Session'}
      parent={
        summary?.parent ? { to: `/sessions/${summary.parent}`, label: 'Parent session' } : SESSIONS
      }
      detail={
        summary && (
          <>
            <SessionBadge session={summary} />
            <span className="session-facts muted truncate wide-only">{facts.filter(Boolean).join(' · ')}</span>
          </>
        )
      }
      tabs={summary && <Tabs label="Views" tabs={tabs} />}
      actions={
        summary && (
          <SessionMenu session={summary}>
            {can('run') && !summary.parent && !summary.rerun && (
              <MenuItem icon={FlaskConical} onAction={() => navigate(`/evals/new?session=${id}`)}>
                Rerun…
              </MenuItem>
            )}
            <MenuItem icon={Download} onAction={() => exporting.mutate()}>
              Export
            </MenuItem>
          </SessionMenu>
        )
      }
    >
      <Await
        of={{
          data: log.loaded ? summary : undefined,
          error,
          failureReason: query.failureReason,
          refetch: () => location.reload(),
        }}
      >
        {(loaded) => (
          <Suspense fallback={<Loading />}>
            {view === 'trajectory' ? (
              <Trajectory session={session} log={log} />
            ) : view === 'workspace' ? (
              <Workspace summary={loaded} log={log} />
            ) : (
              <Chat session={session} summary={loaded} log={log} />
            )}
          </Suspense>
        )}
      </Await>
    </Page>
  )
}

/** A session's header, and the one of its views that the address names. They share its log. */
export function SessionPage(props: Props): ReactNode {
  return <Frame key={props.id} {...props} />
}
