import type { SessionQuery } from '@drover/contracts/sessions'
import { ListFilter, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useApi } from '../shell/api.ts'
import { useParams } from '../shell/router.tsx'
import { Button } from '../ui/button.tsx'
import { FormDialog, openDialog } from '../ui/dialog.tsx'
import { SearchField, Select, TextField } from '../ui/fields.tsx'
import { ENDINGS, type Look, STATES } from './state.tsx'

type Params = ReturnType<typeof useParams>[0]

const METADATA = 'metadata.'
/** The filters that have no control in the bar, and show there as chips. */
const MORE: Record<string, string | undefined> = { owner: 'Owner', from: 'From', to: 'Until' }

const metadataIn = (params: Params): [string, string][] =>
  Object.entries(params).flatMap(([name, value = '']) =>
    name.startsWith(METADATA) ? [[name.slice(METADATA.length), value]] : [],
  )

/** A day is the person's own day. The API would take it as one in UTC. */
function momentOf(day: string | undefined, time: string): string | undefined {
  return new Date(`${day}T${time}`).toJSON() ?? day
}

/** The address has the API's own parameters, so Drover itself explains one that is wrong. */
export function queryOf(params: Params): Partial<SessionQuery> {
  const { q, agent, owner, state, reason, from, to } = params
  const named = {
    q: q?.trim(),
    agent,
    owner,
    state,
    reason,
    from: momentOf(from, '00:00'),
    to: momentOf(to, '23:59:59.999'),
  }
  const metadata = metadataIn(params)
  return {
    ...Object.fromEntries(Object.entries(named).filter(([, value]) => value)),
    ...(metadata.length > 0 && { metadata: Object.fromEntries(metadata) }),
  }
}

function MoreFilters({ onClose }: { onClose(): void }): ReactNode {
  const [params, setParams] = useParams()
  const apply = async (form: FormData): Promise<void> => {
    const text = (name: string): string => `${form.get(name)}`.trim()
    if (!text('key') !== !text('value'))
      throw new Error('give both the key and the value of the metadata')
    if (text('to') && text('from') > text('to'))
      throw new Error('the first day must not be after the last')
    setParams({
      owner: text('owner'),
      from: text('from'),
      to: text('to'),
      [METADATA + text('key')]: text('value'),
    })
  }
  return (
    <FormDialog title="More filters" action="Apply" onSubmit={apply} onClose={onClose}>
      <TextField
        label="Owner"
        name="owner"
        defaultValue={params.owner}
        placeholder="An end user's id"
        autoFocus
      />
      <div className="row">
        <TextField
          label="Created from"
          name="from"
          type="date"
          defaultValue={params.from}
          className="grow"
        />
        <TextField
          label="Created until"
          name="to"
          type="date"
          defaultValue={params.to}
          className="grow"
        />
      </div>
      <div className="row">
        <TextField label="Metadata key" name="key" placeholder="customer" className="grow" />
        <TextField label="Metadata value" name="value" placeholder="acme" className="grow" />
      </div>
    </FormDialog>
  )
}

const optionsOf = (looks: Record<string, Look>) =>
  Object.entries(looks).map(([value, [label]]) => [value, label] as const)

export function Filters(): ReactNode {
  const [params, setParams] = useParams()
  const { data: agents = [] } = useApi(['sessions', 'agents'], (drover, request) =>
    drover.agents(request),
  )
  // An agent that was deleted still has its sessions.
  const names = new Set([
    ...agents.map(({ name }) => name),
    ...(params.agent ? [params.agent] : []),
  ])
  const bound = (name: string) => ({
    value: params[name] ?? '',
    onChange: (value: string) => setParams({ [name]: value }),
  })
  const chips = Object.entries(params).filter(
    ([name]) => Object.hasOwn(MORE, name) || name.startsWith(METADATA),
  )
  return (
    <search className="toolbar session-filters">
      <SearchField label="Search titles and messages" {...bound('q')} />
      <Select label="Agent" hideLabel options={[['', 'Any agent'], ...names]} {...bound('agent')} />
      <Select
        label="State"
        hideLabel
        options={[['', 'Any state'], ...optionsOf(STATES)]}
        {...bound('state')}
      />
      <Select
        label="Last turn"
        hideLabel
        options={[['', 'Any outcome'], ...optionsOf(ENDINGS)]}
        {...bound('reason')}
      />
      <Button
        variant="quiet"
        icon={ListFilter}
        onPress={() => openDialog((close) => <MoreFilters onClose={close} />)}
      >
        More filters
      </Button>
      {chips.map(([name, value]) => {
        const text = `${MORE[name] ?? name.slice(METADATA.length)}: ${value}`
        return (
          <Button
            key={name}
            className="chip"
            aria-label={`Remove the filter ${text}`}
            onPress={() => setParams({ [name]: undefined })}
          >
            <span className="truncate">{text}</span>
            <X />
          </Button>
        )
      })}
    </search>
  )
}
