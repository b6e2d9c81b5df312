import type { AgentSummary } from '@drover/contracts/fleet'
import { Bot, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, useParams } from '../shell/router.tsx'
import type { ViewProps } from '../shell/views.ts'
import { Badge } from '../ui/badge.tsx'
import { SearchField } from '../ui/fields.tsx'
import { NEW } from '../ui/form.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { AgentPage } from './agent.tsx'
import { Editor } from './editor.tsx'
import { isStored, useAgentRights, useAgents } from './queries.ts'
import { describeTraffic } from './traffic.tsx'
import './agents.css'

const COLUMNS: Column<AgentSummary>[] = [
  { header: 'Name', cell: ({ name }) => name },
  {
    header: 'Description',
    wideOnly: true,
    width: '34%',
    cell: ({ description }) => <span className="muted">{description}</span>,
  },
  { header: 'Base', wideOnly: true, width: '9rem', cell: (agent) => agent.extends },
  {
    header: 'Traffic',
    cell: (agent) =>
      isStored(agent) ? describeTraffic(agent) : <Badge>Set by the operator</Badge>,
  },
]

function AgentList(): ReactNode {
  const [{ q = '' }, setParams] = useParams()
  const { mayChange } = useAgentRights()
  const agents = useAgents()
  const matches = ({ name, description }: AgentSummary): boolean =>
    `${name} ${description ?? ''}`.toLowerCase().includes(q.trim().toLowerCase())
  const mayCreate = mayChange && agents.data?.some(({ extendable }) => extendable)
  return (
    <Page
      title="Agents"
      actions={
        mayCreate && (
          <Link className="button primary" to={`/agents/${NEW}`}>
            <Plus />
            New agent
          </Link>
        )
      }
    >
      <div className="toolbar">
        <SearchField label="Search agents" value={q} onChange={(q) => setParams({ q })} />
      </div>
      <Await of={agents}>
        {(all) =>
          all.some(matches) ? (
            <Table
              label="Agents"
              items={all.filter(matches)}
              columns={COLUMNS}
              keyOf={({ name }) => name}
              linkOf={({ name }) => `/agents/${name}`}
            />
          ) : (
            <Empty icon={Bot} title={q ? 'No agent matches' : 'No agents'} />
          )
        }
      </Await>
    </Page>
  )
}

export default function Agents({ path: [name, tab = ''] }: ViewProps): ReactNode {
  const { mayChange } = useAgentRights()
  if (name === NEW && mayChange)
    return (
      <Page title="New agent" parent={{ to: '/agents', label: 'Agents' }}>
        <Editor />
      </Page>
    )
  return name ? <AgentPage key={name} name={name} tab={tab} /> : <AgentList />
}
