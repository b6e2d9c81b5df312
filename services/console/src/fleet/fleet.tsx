import {
  ACTIVITY_BUCKET_MS,
  ACTIVITY_BUCKETS,
  type Activity,
  type Fleet,
} from '@drover/contracts/fleet'
import type { ReactNode } from 'react'
import { Await, useLoad, useSigned } from '../shell/data.tsx'
import { Disclosure } from '../text/code.tsx'
import { ago, count, dollars, duration } from '../text/format.ts'
import { Table } from '../text/markdown.tsx'

interface PlotProps {
  title: string
  headline: string
  activity: readonly Activity[]
  value(bucket: Activity): number
  format(value: number): string
}

function Plot({ title, headline, activity, value, format }: PlotProps): ReactNode {
  const peak = Math.max(0, ...activity.map(value))
  const now = Date.now()
  return (
    <figure className="card plot">
      <figcaption>
        <span className="muted">{title}</span>
        <strong>{headline}</strong>
      </figcaption>
      <svg
        viewBox={`0 0 ${ACTIVITY_BUCKETS} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${title}, with a peak of ${format(peak)}`}
      >
        {activity.map((bucket) => {
          const height = peak && (100 * value(bucket)) / peak
          const x =
            ACTIVITY_BUCKETS - 1 - Math.max(0, Math.floor((now - bucket.at) / ACTIVITY_BUCKET_MS))
          return (
            <rect key={bucket.at} x={x} y={100 - height} width={0.8} height={height}>
              <title>{`${new Date(bucket.at).toLocaleTimeString()}: ${format(value(bucket))}`}</title>
            </rect>
          )
        })}
      </svg>
      <p className="row muted">
        <span className="grow">15 min ago</span> {peak > 0 ? `peak ${format(peak)}` : 'now'}
      </p>
    </figure>
  )
}

function Overview({ replicas, queues, activity: all, tree }: Fleet): ReactNode {
  const activity = all.filter(({ at }) => at > Date.now() - ACTIVITY_BUCKETS * ACTIVITY_BUCKET_MS)
  const total = (key: keyof Activity): number =>
    activity.reduce((sum, bucket) => sum + bucket[key], 0)
  const spend =
    total('unpriced') > 0
      ? total('cost') > 0
        ? `${dollars(total('cost'))} and more`
        : 'No prices set'
      : dollars(total('cost'))
  return (
    <>
      <div className="plots">
        <Plot
          title="Throughput"
          headline={`${count(total('steps'))} steps`}
          activity={activity}
          value={({ steps }) => (1000 * steps) / ACTIVITY_BUCKET_MS}
          format={(rate) => `${count(rate)}/s`}
        />
        <Plot
          title="Mean step time"
          headline={total('steps') ? duration(total('stepMs') / total('steps')) : 'No steps'}
          activity={activity}
          value={({ steps, stepMs }) => steps && stepMs / steps}
          format={duration}
        />
        <Plot
          title={`Spend, on ${count(total('tokens'))} tokens`}
          headline={spend}
          activity={activity}
          value={({ cost }) => cost}
          format={dollars}
        />
      </div>
      <h2>Replicas</h2>
      <Table
        columns={['Service', 'Instance', 'Started']}
        rows={replicas.map(({ service, address, startedAt }) => [
          service,
          address.split('.').at(-1),
          ago(startedAt),
        ])}
      />
      <h2>Queues</h2>
      <Table
        columns={['Queue', 'Waiting']}
        rows={queues.map(({ name, waiting }) => [name.replace(/^tools-/, 'pool '), waiting])}
      />
      <h2>Plugin tree</h2>
      {[...Map.groupBy(tree, ({ layer }) => layer)].map(([layer, rows]) => (
        <Disclosure
          key={layer}
          className="aside"
          summary={`${layer} (${rows.length})`}
          open={layer.startsWith('/')}
        >
          <Table
            columns={['Row', 'Plugin']}
            rows={rows.map(({ id, name, disabled }) => [disabled ? `${id} (disabled)` : id, name])}
          />
        </Disclosure>
      ))}
    </>
  )
}

export function FleetPage(): ReactNode {
  const { drover } = useSigned()
  const fleet = useLoad('fleet', (signal) => drover.fleet({ signal }), 2000)
  return (
    <>
      <title>Fleet · Drover</title>
      <header className="page-header">
        <h1>Fleet</h1>
      </header>
      <div className="scroll">
        <div className="column wide stack">
          <Await of={fleet}>{(value) => <Overview {...value} />}</Await>
        </div>
      </div>
    </>
  )
}
