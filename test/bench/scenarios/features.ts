// FEATURES=pattern picks the operations whose names match. By default, all of them run.
import { randomUUID } from 'node:crypto'
import { SCOPES } from '@drover/contracts/http'
import { connect } from '@nats-io/transport-node'
import { APART, CAREFUL_AGENT, startStack, TEST_TOOLS } from '../../fixture/stack.ts'
import files from '../features/files.ts'
import management from '../features/management.ts'
import { INTERFACES, type Operation } from '../features/operation.ts'
import sessions from '../features/sessions.ts'
import { Tenant } from '../features/tenant.ts'
import turns, { TRIGGER_SECRET } from '../features/turns.ts'
import { type Figure, median, rounded, table } from '../measure.ts'

const RUNS = 3
const NAMES = Object.keys(INTERFACES) as (keyof typeof INTERFACES)[]

const ROWS = [
  { id: 'note-taker', name: 'drover-harness/agent', config: { tools: { add: ['memory'] } } },
  { id: 'alerts', name: 'drover-harness/trigger', config: { secret: TRIGGER_SECRET } },
]

type Times = Partial<Record<keyof typeof INTERFACES, number[]>>

/** The interfaces take turns, after one untimed attempt over HTTP. */
async function measure({ seed, prepare }: Operation, tenant: Tenant, size: number): Promise<Times> {
  const next = () => prepare(tenant, size, randomUUID().replaceAll('-', ''))
  await seed?.(tenant, size)
  const first = await next()
  await first.check(await first.http?.())
  const times: Times = {}
  for (let run = 0; run < RUNS; run++) {
    for (const name of NAMES.filter((name) => first[name])) {
      const attempt = await next()
      const start = performance.now()
      const result = await attempt[name]!()
      times[name] = [...(times[name] ?? []), performance.now() - start]
      await attempt.check(result)
    }
  }
  return times
}

/** Times each feature through each interface that offers it, and prints tables of its own. */
export default async function (): Promise<Figure[]> {
  const picked = new RegExp(process.env.FEATURES ?? '', 'i')
  const operations: Operation[] = [...sessions, ...files, ...turns, ...management]
  const stack = await startStack({
    processes: APART,
    patch: [TEST_TOOLS, CAREFUL_AGENT, { insert: ROWS }],
    env: { DROVER_CREDENTIALS_KEY: 'k'.repeat(32) },
  })
  const measured = new Map<Operation, Times[]>()
  try {
    await using nats = await connect({ servers: stack.servers.nats.url })
    for (const operation of operations.filter(({ name }) => picked.test(name))) {
      console.error(`  ${operation.name}`)
      const both: Times[] = []
      for (const size of operation.sizes) {
        const tenant = `tenant-${measured.size}-${size}`
        const request = { name: 'bench', tenant, scopes: SCOPES }
        const { key } = await stack.api.ok('POST', '/v1/keys', request)
        both.push(await measure(operation, new Tenant(tenant, key, stack, nats), size))
        stack.model.requests.length = 0
      }
      measured.set(operation, both)
    }
  } finally {
    await stack.stop()
  }
  const summaries = { Median: median, Worst: (times: number[]) => Math.max(...times) }
  for (const [title, summary] of Object.entries(summaries)) {
    const rows = [...measured].map(([{ name, sizes, unit }, both]) => [
      name,
      `${sizes.map(rounded).join(' / ')} ${unit}`,
      ...NAMES.map((name) =>
        both.flatMap(({ [name]: times }) => (times ? Math.round(summary(times)) : [])).join(' / '),
      ),
    ])
    const head = [`${title} of ${RUNS}, ms`, 'Small / large', ...Object.values(INTERFACES)]
    console.log(`${table([head, ...rows])}\n`)
  }
  return []
}
