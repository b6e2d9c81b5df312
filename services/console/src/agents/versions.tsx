import { type AgentVersion, previousVersion, trafficOf, type UsageItem } from '@drover/client'
import { ArrowRightToLine, FlaskConical, Play, Split, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, navigate, useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Badge } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { openDialog } from '../ui/dialog.tsx'
import { Select } from '../ui/fields.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { Failure } from '../ui/states.tsx'
import { actionsColumn, type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { RANGES, rangeNamed } from '../usage/days.ts'
import {
  COST_PER_TURN,
  columnOf,
  FAILURE_RATE,
  LATENCY,
  STEPS_PER_TURN,
  TURNS,
} from '../usage/figures.ts'
import { useReport } from '../usage/report.ts'
import { evalLink, type StoredAgent, tryLink, useAgentRights, useHistory } from './queries.ts'
import { giveAllTraffic, percent, SplitDialog } from './traffic.tsx'

/** Each version with its share of the traffic, and how it has done. */
export function Versions({
  agent,
  versions,
}: {
  agent: StoredAgent
  versions: AgentVersion[]
}): ReactNode {
  const { name } = agent
  const handle = useSigned().drover.agent(name)
  const { mayChange, mayRun } = useAgentRights()
  const [{ range = '30' }, setParams] = useParams()
  const report = useReport({ ...rangeNamed(range), agent: name, groupBy: ['version'] })
  const previous = previousVersion(useHistory(agent).data ?? [])
  const traffic = trafficOf(agent)
  const used = new Map(report.data?.items.map((item) => [item.version, item]))
  const usageOf = ({ version }: AgentVersion): UsageItem | undefined => used.get(version)

  function menuOf({ version }: AgentVersion): ReactNode {
    const mayMove = mayChange && traffic[version] !== 100
    return (
      (mayRun || mayMove) && (
        <Menu label={`Actions for version ${version}`}>
          {mayRun && (
            <MenuItem icon={Play} onAction={() => navigate(tryLink(`${name}@${version}`))}>
              Try
            </MenuItem>
          )}
          {mayRun && (
            <MenuItem icon={FlaskConical} onAction={() => navigate(evalLink(`${name}@${version}`))}>
              Evaluate
            </MenuItem>
          )}
          {mayMove && (
            <MenuItem
              icon={ArrowRightToLine}
              onAction={() => giveAllTraffic(handle, agent, version)}
            >
              Give all traffic
            </MenuItem>
          )}
        </Menu>
      )
    )
  }

  const columns: Column<AgentVersion>[] = [
    { header: 'Version', cell: ({ version }) => `v${version}` },
    {
      header: 'Traffic',
      cell: ({ version }) =>
        traffic[version] && <Badge tone="accent">{percent(traffic[version])}</Badge>,
    },
    columnOf(TURNS, usageOf),
    columnOf(FAILURE_RATE, usageOf),
    ...[STEPS_PER_TURN, LATENCY, COST_PER_TURN].map((figure) => ({
      ...columnOf(figure, usageOf),
      wideOnly: true,
    })),
    {
      header: 'Published',
      width: '24%',
      wideOnly: true,
      cell: ({ createdAt, principal }) => (
        <span className="muted">
          <Time at={createdAt} /> by {principal}
        </span>
      ),
    },
    actionsColumn(menuOf),
  ]
  return (
    <>
      <div className="toolbar">
        <Select
          label="Period"
          hideLabel
          value={range}
          options={RANGES}
          onChange={(range) => setParams({ range })}
        />
        <Link className="button quiet" to={`/usage?agent=${name}&by=version&range=${range}`}>
          Charts
        </Link>
        <span className="grow" />
        <div className="row">
          {mayChange && previous && (
            <Button icon={Undo2} onPress={() => giveAllTraffic(handle, agent, previous)}>
              Roll back
            </Button>
          )}
          {mayChange && agent.version > 1 && (
            <Button
              icon={Split}
              onPress={() =>
                openDialog((close) => <SplitDialog {...{ handle, agent }} onClose={close} />)
              }
            >
              Split traffic
            </Button>
          )}
        </div>
      </div>
      {report.error && <Failure error={report.error} />}
      <Table
        label="Versions"
        items={versions.toReversed()}
        columns={columns}
        keyOf={({ version }) => version}
        linkOf={({ version }) => `/agents/${name}/changes?to=${version}`}
      />
    </>
  )
}
