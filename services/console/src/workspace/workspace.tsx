import type { ReactNode } from 'react'
import type { SessionViewProps } from '../session/log.ts'
import { useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Tabs } from '../ui/page.tsx'
import { Changes } from './changes.tsx'
import { Files } from './files.tsx'
import './workspace.css'

/** The events that files commit with. */
const FILE_EVENTS = ['tool/result', 'background-job/ended', 'subagent/merged', 'turn/end']

export function Workspace({ summary, log }: SessionViewProps): ReactNode {
  const { can } = useSigned()
  const [params] = useParams()
  const { id } = summary
  const turn = Number(params.turn)
  const delegates = log.state.turn?.step?.reply?.calls.some(({ name }) => name === 'subagent')
  const isShared = summary.workspace || summary.parent || delegates
  const freshness = { on: FILE_EVENTS, session: isShared ? undefined : id }

  const [latest] = [...log.outline.turns].findLast(([, { madeCalls }]) => madeCalls) ?? []
  const root = `/sessions/${id}/workspace`
  const links = [{ to: root, label: 'Files', current: !turn }]
  if (turn || latest)
    links.push({ to: `${root}?turn=${turn || latest}`, label: 'Changes', current: turn > 0 })
  const tabs = <Tabs label="Workspace" tabs={links} />

  return (
    <div className="workspace-panes" data-chosen={params.file ? '' : undefined}>
      {turn ? (
        <Changes id={id} log={log} turn={turn} freshness={freshness} tabs={tabs} />
      ) : (
        <Files id={id} freshness={freshness} canChange={can('run') && !summary.rerun} tabs={tabs} />
      )}
    </div>
  )
}
