import type { Memory } from '@drover/client'
import type { MemoryScope } from '@drover/contracts/agent'
import { Brain, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { AgentSelect } from '../agents/agent-select.tsx'
import { usePages } from '../shell/api.ts'
import { useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { IconButton } from '../ui/button.tsx'
import { confirm } from '../ui/dialog.tsx'
import { SearchField, Select } from '../ui/fields.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { VirtualList } from '../ui/virtual-list.tsx'
import '../ui/form.css'
import './memories.css'

const SCOPES: Record<MemoryScope, string> = {
  user: 'Kept for one user',
  agent: 'Kept for the agent',
  tenant: 'Kept for the tenant',
}

function Note({ id, name, text, scope, agent, owner, updatedAt }: Memory): ReactNode {
  const { drover, can } = useSigned()
  const erase = () =>
    confirm({
      title: `Erase the note ${name}?`,
      body: 'No agent can recall it again. The sessions that wrote or recalled it still have its text.',
      action: 'Erase',
      run: () => drover.memories.delete(id),
    })
  return (
    <article className="memory">
      <div className="row">
        <h2 className="grow">{name}</h2>
        {can('run') && <IconButton icon={Trash2} label={`Erase ${name}`} onPress={erase} />}
      </div>
      <p>{text}</p>
      <p className="muted small">
        {SCOPES[scope]} · written by {agent}
        {owner && ` with ${owner}`} · <Time at={updatedAt} />
      </p>
    </article>
  )
}

export default function Memories(): ReactNode {
  const { me } = useSigned()
  const [{ q = '', owner = '', agent, scope = '' }, setParams] = useParams()
  const filter = {
    q: q.trim() || undefined,
    owner: owner.trim() || undefined,
    agent,
    scope: (scope || undefined) as MemoryScope | undefined,
  }
  const notes = usePages(
    ['memories', filter],
    (drover, after, request) => drover.memories.page({ ...filter, after }, request),
    { poll: true, keepPrevious: true },
  )
  const isFiltered = Object.values(filter).some(Boolean)
  return (
    <Page title="Memories">
      <div className="toolbar filters">
        <SearchField label="Search notes" value={q} onChange={(q) => setParams({ q })} />
        {me.owner === undefined && (
          <SearchField
            label="End user's id"
            value={owner}
            onChange={(owner) => setParams({ owner })}
          />
        )}
        <AgentSelect
          label="Agent"
          hideLabel
          none="Any agent"
          value={agent}
          onChange={(agent) => setParams({ agent })}
        />
        <Select
          label="Scope"
          hideLabel
          value={scope}
          options={[['', 'Any scope'], ...Object.entries(SCOPES)]}
          onChange={(scope) => setParams({ scope })}
        />
      </div>
      <Await of={notes}>
        {(items) =>
          items.length > 0 ? (
            <VirtualList
              label="Notes"
              items={items}
              keyOf={({ id }) => id}
              rowHeight={100}
              onEnd={notes.more}
            >
              {(note) => <Note {...note} />}
            </VirtualList>
          ) : (
            <Empty icon={Brain} title={isFiltered ? 'No note matches' : 'No notes'}>
              {isFiltered
                ? 'A search looks for whole words.'
                : 'An agent that has the memory tool keeps its notes here.'}
            </Empty>
          )
        }
      </Await>
    </Page>
  )
}
