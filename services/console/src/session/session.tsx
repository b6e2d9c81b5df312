import { ApiError } from '@drover/client'
import { Download, FlaskConical, Trash2 } from 'lucide-react'
import { type ComponentType, type ReactNode, useMemo } from 'react'
import { SessionMenu } from '../sessions/actions.tsx'
import { titleOf, useSession } from '../sessions/queries.ts'
import { SessionBadge } from '../sessions/state.tsx'
import { useApi, useWrite } from '../shell/api.ts'
import { Link, navigate } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { download } from '../text/download.ts'
import { dollars } from '../text/format.ts'
import { MenuItem } from '../ui/menu.tsx'
import { Page, Tabs } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { type SessionViewProps, useLog } from './log.ts'
import './session.css'

type Loader = () => Promise<ComponentType<SessionViewProps>>

const loadChat: Loader = async () => (await import('../chat/chat.tsx')).Chat

/** They load beside the log. `lazy` would start after it, and then hold its fallback for 300 ms. */
const LOADERS = new Map<string, Loader>([
  ['trajectory', async () => (await import('../trajectory/trajectory.tsx')).Trajectory],
  ['workspace', async () => (await import('../workspace/workspace.tsx')).Workspace],
])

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
  const module = useApi(['session view', view], LOADERS.get(view) ?? loadChat, { immutable: true })
  const View = module.data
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
            <span className="session-facts muted truncate wide-only">
              {facts.filter(Boolean).join(' · ')}
            </span>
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
          data: log.loaded && summary && View ? { summary, View } : undefined,
          error: error ?? module.error,
          failureReason: query.failureReason,
          refetch: () => location.reload(),
        }}
      >
        {(ready) => <ready.View session={session} summary={ready.summary} log={log} />}
      </Await>
    </Page>
  )
}

/** A session's header, and the one of its views that the address names. They share its log. */
export function SessionPage(props: Props): ReactNode {
  return <Frame key={props.id} {...props} />
}
