import type { TenantUsage } from '@drover/client'
import type { Fleet } from '@drover/contracts/fleet'
import { SERVICES } from '@drover/contracts/ids'
import { ALL_TENANTS } from '@drover/contracts/usage'
import { RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { useApi } from '../shell/api.ts'
import { Disclosure } from '../text/disclosure.tsx'
import { duration, integer } from '../text/format.ts'
import { TextTable } from '../text/table.tsx'
import { Badge, Notice } from '../ui/badge.tsx'
import { IconButton } from '../ui/button.tsx'
import { Page } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { rangeNamed } from '../usage/days.ts'
import { useReport } from '../usage/report.ts'
import { Today } from './today.tsx'
import { describeWait, isFault } from './waits.ts'
import './fleet.css'

/** A wait that an operator may have to act on is marked once it has lasted this long. */
const STALLED_MS = 5000

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="fleet-section">
      <h2>{title}</h2>
      {children}
    </section>
  )
}

function Waiting({ waiting }: Fleet): ReactNode {
  if (!waiting) return <p className="muted">This is not known while no session store answers.</p>
  if (waiting.length === 0) return <p className="muted">No turn is open.</p>
  const rows = waiting
    .toSorted((a, b) => Number(isFault(b)) - Number(isFault(a)))
    .map((wait) => {
      const ms = Math.max(0, Date.now() - Date.parse(wait.since))
      return [
        <span key="for" className="row wrap">
          {capitalised(describeWait(wait))}
          {isFault(wait) && ms > STALLED_MS && <Badge tone="warning">Stalled</Badge>}
        </span>,
        integer(wait.turns),
        duration(ms),
      ]
    })
  return (
    <TextTable
      columns={['Waiting for', 'Turns', 'Longest']}
      align={[null, 'right', 'right']}
      rows={rows}
    />
  )
}

function Replicas({ replicas }: Fleet): ReactNode {
  const rows = replicas.map(({ service, address, startedAt, pools, problems }) => [
    service,
    problems.length === 0 ? (
      <Badge key="state" tone="accent">
        Ready
      </Badge>
    ) : (
      <span key="state">
        <Badge tone="danger">Not ready</Badge> {problems.join('; ')}
      </span>
    ),
    pools?.join(', '),
    <code key="instance">{address.split('.').at(-1)}</code>,
    <Time key="started" at={startedAt} />,
  ])
  return <TextTable columns={['Service', 'State', 'Pools', 'Instance', 'Started']} rows={rows} />
}

function Plugins({ tree }: Fleet): ReactNode {
  return [...Map.groupBy(tree, ({ layer }) => layer)].map(([layer, rows]) => (
    <Disclosure key={layer} summary={`${layer} (${rows.length})`}>
      <TextTable
        columns={['Row', 'Plugin']}
        rows={rows.map(({ id, name, disabled }) => [disabled ? `${id} (disabled)` : id, name])}
      />
    </Disclosure>
  ))
}

function Overview({ fleet, report }: { fleet: Fleet; report?: TenantUsage }): ReactNode {
  const missing = SERVICES.filter(
    (name) =>
      !fleet.replicas.some(({ service, problems }) => service === name && problems.length === 0),
  )
  const queues = fleet.queues.map(({ name, waiting }) => [
    name
      .replace(/^wake$/, 'Agent loops')
      .replace(/^model$/, 'Model gateways')
      .replace(/^tools-/, 'Pool '),
    integer(waiting),
  ])
  return (
    <>
      {missing.length > 0 && (
        <Notice tone={missing.includes('session-store') ? 'danger' : 'warning'}>
          No replica is ready for {missing.join(', ')}.
        </Notice>
      )}
      <Section title="Today, in all tenants">
        <Today report={report} />
      </Section>
      <Section title="Open turns">
        <Waiting {...fleet} />
      </Section>
      <Section title="Replicas">
        <Replicas {...fleet} />
      </Section>
      {queues.length > 0 && (
        <Section title="Queues">
          <TextTable columns={['For', 'Messages']} align={[null, 'right']} rows={queues} />
        </Section>
      )}
      <Section title="Plugins">
        <Plugins {...fleet} />
      </Section>
    </>
  )
}

export default function FleetPage(): ReactNode {
  const fleet = useApi(['fleet'], (drover, request) => drover.fleet(request), { poll: true })
  const usage = useReport({ tenant: ALL_TENANTS, groupBy: ['day'], ...rangeNamed('1') })
  const refresh = (): unknown => [fleet.refetch(), usage.refetch()]
  return (
    <Page title="Fleet" actions={<IconButton icon={RefreshCw} label="Refresh" onPress={refresh} />}>
      <Await of={fleet}>
        {(data) => (
          <div className="scroll">
            <div className="column wide stack fleet">
              <Overview fleet={data} report={usage.data} />
            </div>
          </div>
        )}
      </Await>
    </Page>
  )
}
