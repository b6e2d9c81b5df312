import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { AgentSelect } from '../agents/agent-select.tsx'
import { useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Button } from '../ui/button.tsx'
import { Select } from '../ui/fields.tsx'
import { RANGES, type Range } from './days.ts'
import { GROUPINGS } from './groupings.ts'
import { TenantSelect } from './tenant-select.tsx'
import '../ui/form.css'

const CUSTOM = 'custom'

/** Everything that chooses a report. It is all in the address. */
export function Filters({ period }: { period: Range }): ReactNode {
  const { can } = useSigned()
  const [{ by = 'agent', range = '30', from, to, agent, owner, tenant }, setParams] = useParams()
  const isCustom = Boolean(from ?? to)
  const groupings = [...GROUPINGS].filter(([name]) => name !== 'tenant' || can('operate'))
  const day = (name: keyof Range, label: string): ReactNode => (
    <input
      type="date"
      aria-label={label}
      defaultValue={period[name]}
      onChange={({ target }) => target.value && setParams({ [name]: target.value })}
    />
  )
  return (
    <div className="toolbar filters">
      <Select
        label="Group by"
        hideLabel
        value={by}
        options={groupings.map(([name, { label }]) => [name, `By ${label.toLowerCase()}`])}
        onChange={(by) => setParams({ by, tenant: by === 'tenant' ? '*' : tenant })}
      />
      <Select
        label="Period"
        hideLabel
        value={isCustom ? CUSTOM : range}
        options={[...RANGES, [CUSTOM, 'Other days']]}
        onChange={(range) =>
          setParams(
            range === CUSTOM
              ? { ...period, range: undefined }
              : { range, from: undefined, to: undefined },
          )
        }
      />
      {isCustom && day('from', 'First day')}
      {isCustom && day('to', 'Last day')}
      <AgentSelect
        label="Agent"
        hideLabel
        none="All agents"
        value={agent}
        onChange={(agent) => setParams({ agent })}
      />
      <TenantSelect all />
      {owner && (
        <Button
          icon={X}
          className="owner-filter"
          aria-label={`Stop showing only ${owner}`}
          onPress={() => setParams({ owner: undefined })}
        >
          <span className="truncate">{owner}</span>
        </Button>
      )}
    </div>
  )
}
