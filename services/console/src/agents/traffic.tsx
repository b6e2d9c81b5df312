import { type StoredAgentHandle, trafficOf } from '@drover/client'
import type { AgentSummary } from '@drover/contracts/fleet'
import { type ReactNode, useState } from 'react'
import { confirm, FormDialog } from '../ui/dialog.tsx'
import { Checkbox, Select, TextField } from '../ui/fields.tsx'
import { versionOptions } from './agent-select.tsx'
import type { StoredAgent } from './queries.ts'

/** How many of the newest versions the dialog offers at first. */
const OFFERED = 3

export const percent = (share: number): string => `${+share.toFixed(2)}%`

/** Such as "v1 90%, v2 10%". */
export function describeTraffic(agent: Pick<AgentSummary, 'version' | 'weights'>): string {
  return Object.entries(trafficOf(agent))
    .map(([version, share]) => `v${version} ${percent(share)}`)
    .join(', ')
}

export function giveAllTraffic(
  handle: StoredAgentHandle,
  agent: StoredAgent,
  version: number,
): Promise<boolean> {
  const isNewest = version === agent.version
  return confirm({
    title: isNewest
      ? `Give all traffic to version ${version}?`
      : `Roll back to version ${version}?`,
    body: `The traffic is now ${describeTraffic(agent)}. Sessions move to version ${version} at their next turn, unless they named another.`,
    action: isNewest ? 'Give all traffic' : 'Roll back',
    run: () => (isNewest ? handle.split({}) : handle.rollBack(version)),
  })
}

interface Props {
  handle: StoredAgentHandle
  agent: StoredAgent
  onClose(): void
}

export function SplitDialog({ handle, agent, onClose }: Props): ReactNode {
  const all = versionOptions(agent.version)
  const [followsNewest, setFollowsNewest] = useState(false)
  const [shares, setShares] = useState<Record<string, string>>(() =>
    Object.fromEntries([
      ...all.slice(0, OFFERED).map(([version]) => [version, '0']),
      ...Object.entries(trafficOf(agent)).map(([version, share]) => [
        version,
        `${+share.toFixed(2)}`,
      ]),
    ]),
  )
  const weights = Object.entries(shares)
    .map(([version, share]) => [version, +share] as const)
    .filter(([, share]) => share !== 0)
  const total = weights.reduce((sum, [, share]) => sum + share, 0)
  const others = all.filter(([version]) => !(version in shares))

  async function save(): Promise<void> {
    if (followsNewest) return handle.split({})
    // Thirds, rounded, add up to 99.99.
    if (Math.abs(total - 100) > 0.1)
      throw new Error(`The shares add up to ${percent(total)}. Make them add up to 100%.`)
    return handle.split(Object.fromEntries(weights))
  }

  return (
    <FormDialog title="Split traffic" action="Save" onSubmit={save} onClose={onClose}>
      <p className="muted">
        Each new session draws a version by these shares, and stays on it while it has any.
      </p>
      <div className="field-grid">
        {all
          .filter(([version]) => version in shares)
          .map(([version, label]) => (
            <TextField
              key={version}
              label={`${label}, in %`}
              inputMode="decimal"
              isDisabled={followsNewest}
              validate={(text) =>
                +text >= 0 && +text <= 100 ? null : 'Give a number from 0 to 100.'
              }
              value={shares[version]}
              onChange={(share) => setShares({ ...shares, [version]: share })}
            />
          ))}
        {others.length > 0 && (
          <Select
            label="Add a version"
            value=""
            disabled={followsNewest}
            options={[['', 'Choose…'], ...others]}
            onChange={(version) => setShares({ ...shares, [version]: '0' })}
          />
        )}
      </div>
      <Checkbox checked={followsNewest} onChange={setFollowsNewest}>
        No split: always run the newest version
      </Checkbox>
    </FormDialog>
  )
}
