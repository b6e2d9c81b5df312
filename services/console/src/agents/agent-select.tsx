import type { ReactNode } from 'react'
import { Select } from '../ui/fields.tsx'
import { useAgents } from './queries.ts'

interface Props {
  label: string
  hideLabel?: boolean
  /** What no choice means. */
  none: string
  /** Goes before each name, where the label is hidden and the name alone would not be clear. */
  prefix?: string
  value?: string
  onChange(value: string): void
}

/** Chooses an agent by name. It also offers its value, which may be an agent that is gone. */
export function AgentSelect({ none, prefix = '', value = '', ...props }: Props): ReactNode {
  const names = new Set([...(useAgents().data ?? []).map(({ name }) => name), value])
  names.delete('')
  return (
    <Select
      {...props}
      value={value}
      options={[['', none], ...[...names].map((name) => [name, prefix + name] as const)]}
    />
  )
}

/** Chooses an agent and, for a stored one, a version. The value is `name` or `name@2`. */
export function AgentVersionSelect({ value = '', ...props }: Props): ReactNode {
  const [name = '', version = ''] = value.split('@')
  const newest = useAgents().data?.find((agent) => agent.name === name)?.version
  return (
    <>
      <AgentSelect {...props} value={name} />
      {newest && (
        <Select
          label="Version"
          value={version}
          options={[['', 'Whichever has the traffic'], ...versionOptions(newest)]}
          onChange={(chosen) => props.onChange(chosen ? `${name}@${chosen}` : name)}
        />
      )}
    </>
  )
}

/** Every version up to the newest, which comes first. */
export const versionOptions = (newest: number): [string, string][] =>
  Array.from({ length: newest }, (_, at) => [`${newest - at}`, `Version ${newest - at}`])
