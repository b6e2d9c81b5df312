import type { AgentChange } from '@drover/client'
import type { AgentSummary } from '@drover/contracts/fleet'
import { FlaskConical, Play, SearchX, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, navigate } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Badge } from '../ui/badge.tsx'
import { confirm } from '../ui/dialog.tsx'
import { useDraft } from '../ui/draft.ts'
import { NEW } from '../ui/form.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { Page, Tabs } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { Changes } from './changes.tsx'
import { draftName, Editor } from './editor.tsx'
import {
  evalLink,
  isStored,
  type StoredAgent,
  tryLink,
  useAgentRights,
  useAgents,
  useHistory,
  useVersions,
} from './queries.ts'
import { describeTraffic } from './traffic.tsx'
import { Versions } from './versions.tsx'

function describeChange({ kind, version, weights = {} }: AgentChange): string {
  if (kind === 'version') return `Published version ${version}`
  if (kind === 'delete') return 'Deleted the agent'
  return `Set the traffic to ${describeTraffic({ weights }) || 'the newest version'}`
}

const HISTORY: Column<AgentChange & { at: number }>[] = [
  { header: 'Change', width: '50%', cell: describeChange },
  { header: 'By', cell: ({ principal }) => principal },
  { header: 'When', width: '6.5rem', cell: ({ createdAt }) => <Time at={createdAt} /> },
]

function History({ agent }: { agent: StoredAgent }): ReactNode {
  return (
    <Await of={useHistory(agent)}>
      {(changes) => (
        <Table
          label="History"
          items={changes.map((change, at) => ({ ...change, at })).reverse()}
          columns={HISTORY}
          keyOf={({ at }) => at}
        />
      )}
    </Await>
  )
}

function Stored({ agent, tab }: { agent: StoredAgent; tab: string }): ReactNode {
  const { mayChange } = useAgentRights()
  const versions = useVersions(agent)
  if (tab === 'history') return <History agent={agent} />
  return (
    <Await of={versions}>
      {(versions) => {
        if (tab === 'edit' && mayChange) return <Editor stored={{ agent, versions }} />
        return tab === 'changes' ? (
          <Changes versions={versions} />
        ) : (
          <Versions agent={agent} versions={versions} />
        )
      }}
    </Await>
  )
}

/** What anyone may know of an agent. */
function Summary({ agent }: { agent: AgentSummary }): ReactNode {
  const { mayChange } = useAgentRights()
  return (
    <div className="scroll">
      <div className="column stack">
        <dl className="facts">
          <dt>Description</dt>
          <dd>{agent.description ?? 'None'}</dd>
          <dt>Model</dt>
          <dd>{agent.model ?? (agent.extends ? "Its base's" : "The deployment's default")}</dd>
          <dt>Usage</dt>
          <dd>
            <Link to={`/usage?agent=${agent.name}&by=model`}>Cost, turns and failures</Link>
          </dd>
        </dl>
        {!isStored(agent) && (
          <p className="muted">
            The operator sets this agent in the deployment's configuration.{' '}
            {agent.extendable && mayChange && (
              <Link to={`/agents/${NEW}?base=${agent.name}`}>Make your own agent from it</Link>
            )}
          </p>
        )}
      </div>
    </div>
  )
}

export function AgentPage({ name, tab }: { name: string; tab: string }): ReactNode {
  const { drover } = useSigned()
  const { mayInspect, mayChange, mayRun } = useAgentRights()
  const agents = useAgents()
  const [draft] = useDraft(draftName(name))
  const agent = agents.data?.find((agent) => agent.name === name)
  const stored = agent && isStored(agent) && mayInspect ? agent : undefined
  const newest = stored ? `${name}@${stored.version}` : name
  const tabs = Object.entries({
    '': 'Versions',
    edit: mayChange && <>Edit{draft !== undefined && <Badge tone="warning">Draft</Badge>}</>,
    changes: 'Diff',
    history: 'History',
  }).flatMap(([part, label]) =>
    label ? { to: `/agents/${name}${part && '/'}${part}`, label, current: part === tab } : [],
  )

  async function remove(): Promise<void> {
    const body =
      'Its open turns end with an error, and it takes no new ones. Its sessions stay readable.'
    const run = () => drover.agent(name).delete()
    if (await confirm({ title: `Delete ${name}?`, body, action: 'Delete', run }))
      navigate('/agents')
  }

  const actions = agent && (
    <>
      {mayRun && (
        <Link className="button" to={tryLink(newest)}>
          <Play />
          Try{stored && ` v${stored.version}`}
        </Link>
      )}
      {(mayRun || (stored && mayChange)) && (
        <Menu label="Agent actions">
          {mayRun && (
            <MenuItem icon={FlaskConical} onAction={() => navigate(evalLink(newest))}>
              Evaluate
            </MenuItem>
          )}
          {stored && mayChange && (
            <MenuItem icon={Trash2} danger onAction={remove}>
              Delete
            </MenuItem>
          )}
        </Menu>
      )}
    </>
  )
  return (
    <Page
      title={name}
      parent={{ to: '/agents', label: 'Agents' }}
      tabs={stored && <Tabs label="Agent" tabs={tabs} />}
      actions={actions}
    >
      <Await of={agents}>
        {() => {
          if (stored) return <Stored agent={stored} tab={tab} />
          if (agent) return <Summary agent={agent} />
          // The agent was deleted under a draft. Publishing that brings it back.
          if (draft !== undefined && mayChange) return <Editor deleted={name} />
          return (
            <Empty icon={SearchX} title="Not found">
              There is no agent of this name.
            </Empty>
          )
        }}
      </Await>
    </Page>
  )
}
