import type { Fleet } from '@drover/contracts/fleet'
import type { ReactNode } from 'react'
import { Await, useLoad, useSigned } from '../shell/data.tsx'
import { Disclosure } from '../text/code.tsx'
import { ago } from '../text/format.ts'
import { Table } from '../text/markdown.tsx'

function Overview({ replicas, queues, tree }: Fleet): ReactNode {
  return (
    <>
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
