import { deepEqual, equal } from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { play } from '../../fixture/model.ts'
import { until } from '../../fixture/processes.ts'
import type { Attempt, Operation } from './operation.ts'
import { prose, type Tenant, times } from './tenant.ts'

const CRON = '0 9 1 1 *'
const COST = 1000

const capOf = (user: string) => ({ period: 'month' as const, cost: COST, owner: `user:${user}` })

const definition = (length: number) => ({ extends: 'default', prompt: prose(length) })

/** Publishes a new version of `count` agents, one after another. */
function publish(t: Tenant, count: number, length: number, id: string): Attempt {
  const agents = Array.from({ length: count }, (_, n) => ({
    name: `agent-${n}`,
    ...definition(length),
    description: id,
  }))
  const file = join(t.stack.dir, `${id}.yml`)
  writeFileSync(file, agents.map((agent) => JSON.stringify(agent)).join('\n---\n'))
  return {
    async http() {
      for (const { name, ...body } of agents) await t.api.ok('PUT', `/v1/agents/${name}`, body)
    },
    async sdk() {
      for (const { name, ...body } of agents) await t.sdk.agent(name).publish(body)
    },
    cli: () => t.print(['agents', 'apply', file]),
    check: async () =>
      equal((await t.sdk.agents()).filter(({ description }) => description === id).length, count),
  }
}

const addVersions = ({ sdk }: Tenant, count: number) =>
  times(count, () => sdk.agent('mine').publish(definition(2000)))

const addCaps = ({ sdk }: Tenant, count: number) =>
  times(count, (n) => sdk.caps.set(`cap-${n}`, capOf(`user-${n}`)))

interface List extends Pick<Operation, 'name' | 'sizes' | 'unit' | 'seed'> {
  path: string
  limit?: number
  sdk(sdk: Tenant['sdk']): Promise<unknown[]>
  cli?: string[]
}

function list({ path, limit, sdk, cli, ...operation }: List): Operation {
  return {
    ...operation,
    prepare: (t, size) => ({
      http: () => t.all(path, { limit }),
      sdk: () => sdk(t.sdk),
      cli: cli && (async () => (await t.cli(cli)).items),
      check: (items) => equal(items.length, size),
    }),
  }
}

export default [
  {
    name: 'Publish an agent',
    sizes: [2, 200],
    unit: 'KB',
    prepare: (t, size, id) => publish(t, 1, 1000 * size, id),
  },
  {
    name: 'Publish several agents',
    sizes: [5, 50],
    unit: 'agents',
    prepare: (t, size, id) => publish(t, size, 2000, id),
  },
  list({
    name: "List an agent's versions",
    sizes: [5, 500],
    unit: 'versions',
    seed: addVersions,
    path: '/v1/agents/mine/versions',
    sdk: (sdk) => sdk.agent('mine').versions(),
  }),
  {
    name: 'Split traffic',
    sizes: [5, 200],
    unit: 'versions',
    seed: addVersions,
    async prepare(t, size) {
      await t.sdk.agent('mine').split({})
      const weights = { 1: 90, [size]: 10 }
      return {
        http: () => t.api.ok('PUT', '/v1/agents/mine/traffic', { weights }),
        sdk: () => t.sdk.agent('mine').split(weights),
        cli: () => t.cli(['agents', 'traffic', 'mine', '1=90', `${size}=10`]),
        check: async () => deepEqual((await t.sdk.agent('mine').get())?.weights, weights),
      }
    },
  },
  list({
    name: 'Usage by end user',
    sizes: [10, 300],
    unit: 'users',
    async seed(t, size) {
      await times(size, (n) => t.api.as(`user-${n}`).run('Hello'))
      await until('the usage', async () => (await t.sdk.usage()).turns === size)
    },
    path: '/v1/usage?groupBy=owner',
    sdk: async (sdk) => (await sdk.usage({ groupBy: ['owner'] })).items,
    cli: ['usage', '--by', 'owner'],
  }),
  {
    name: 'Set a schedule',
    sizes: [1, 50],
    unit: 'KB',
    prepare(t, size, id) {
      const schedule = { cron: CRON, run: { content: prose(1000 * size) } }
      const { content } = schedule.run
      return {
        http: () => t.api.ok('PUT', `/v1/schedules/${id}`, schedule),
        sdk: () => t.sdk.schedules.set(id, schedule),
        cli: () => t.cli(['schedules', 'set', id, content, '--cron', CRON]),
        check: async () => equal((await t.sdk.schedules.get(id)).run.content, content),
      }
    },
  },
  list({
    name: 'List schedules',
    sizes: [10, 500],
    unit: 'schedules',
    seed: (t, size) =>
      times(size, (n) =>
        t.sdk.schedules.set(`s-${n}`, {
          cron: `${n % 60} 9 * * mon-fri`,
          timezone: 'Europe/Berlin',
          run: { content: prose(200) },
        }),
      ),
    path: '/v1/schedules',
    sdk: (sdk) => sdk.schedules.list(),
    cli: ['schedules', 'list'],
  }),
  list({
    name: 'List notes',
    sizes: [10, 500],
    unit: 'notes',
    seed: (t, size) =>
      times(size / 10, (turn) => {
        const write = (_: unknown, n: number): [string, object] => [
          'memory',
          { action: 'write', name: `note ${turn}.${n}`, text: prose(500) },
        ]
        return t.api.run(play(Array.from({ length: 10 }, write)), { agent: 'keeper' })
      }),
    path: '/v1/memories',
    limit: 200,
    sdk: (sdk) => sdk.memories.list(),
    cli: ['memories', 'list'],
  }),
  {
    name: 'Store a credential',
    sizes: [40, 16_000],
    unit: 'characters',
    prepare(t, size, name) {
      const secret = prose(size)
      return {
        http: () => t.api.ok('PUT', `/v1/credentials/${name}`, { secret }),
        sdk: () => t.sdk.credentials.set(name, { secret }),
        cli: () => t.cli(['credentials', 'set', name], secret),
        check: async () =>
          equal((await t.sdk.credentials.list()).find((one) => one.name === name)?.kind, 'secret'),
      }
    },
  },
  list({
    name: 'List credentials',
    sizes: [10, 1000],
    unit: 'credentials',
    seed: (t, size) =>
      times(size, (n) => t.sdk.asUser(`user-${n}`).credentials.set('mail', { secret: prose(40) })),
    path: '/v1/credentials',
    sdk: (sdk) => sdk.credentials.list(),
    cli: ['credentials', 'list'],
  }),
  {
    name: 'Set a cap',
    sizes: [10, 500],
    unit: 'other caps',
    seed: addCaps,
    prepare: (t, _, id) => ({
      http: () => t.api.ok('PUT', `/v1/caps/${id}`, capOf(id)),
      sdk: () => t.sdk.caps.set(id, capOf(id)),
      cli: () => t.cli(['cap', id, '--cost', `${COST}`, '--owner', `user:${id}`]),
      check: async () => equal((await t.sdk.caps.get(id)).cost, COST),
    }),
  },
  list({
    name: 'List caps',
    sizes: [10, 500],
    unit: 'caps',
    seed: addCaps,
    path: '/v1/caps',
    sdk: (sdk) => sdk.caps.list(),
    cli: ['caps'],
  }),
] satisfies Operation[]
