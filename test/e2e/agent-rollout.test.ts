import { writeFileSync } from 'node:fs'
import { SERVICES, type ServiceName } from '@drover/contracts/ids'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Replica, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const agent = (id: string, config = {}) => ({ id, name: 'drover-harness/agent', config })
const theirs = agent('secret-of-another-tenant', { tenants: ['another'] })
const guarded = agent('guarded', { plugins: [{ name: './shout.ts' }], tools: { ask: ['shout'] } })
const SHOUT = `import { defineTool, z } from 'drover-harness/plugin'
  export const service = 'tool-executor'
  export const inject = ['tools']
  export const apply = (ctx) => ctx.tools.register(defineTool({ name: 'shout', description: 'Shout', input: z.object({}), execute: () => 'HI' }))`
const OLD = [TEST_TOOLS, { insert: [theirs, agent('retired', { tools: { ask: ['echo'] } })] }]
const NEW = [TEST_TOOLS, { insert: [theirs, agent('fresh'), guarded] }]

let stack: Stack
let old: Replica[]
let retired: { id: string }
let fresh: { id: string; session: string }

const waitsFor = (session: string, wait: object) =>
  expect
    .poll(async () => (await stack.api.ok('GET', `/v1/sessions/${session}`)).waitingFor, {
      timeout: 60_000,
    })
    .toEqual([wait])
const stopOld = (service: ServiceName) =>
  old.find(({ services }) => services.includes(service))?.kill('SIGTERM')

beforeAll(async () => {
  stack = await startStack({
    patch: OLD,
    files: { 'shout.ts': SHOUT },
    processes: [['session-store', 'api'], ['agent-loop'], ['llm-gateway', 'tool-executor']],
  })
  old = [...stack.replicas]
  retired = await stack.api.start(play(['echo', { text: 'late' }]), { agent: 'retired' })
  await until('the approval', async () => (await stack.api.ok('GET', '/v1/approvals')).items[0])
  writeFileSync(stack.patchFile, JSON.stringify(NEW))
})
afterAll(() => stack?.stop())

test("an agent that no replica has is refused at once, and the error names no other tenant's", async () => {
  const { status, body } = await stack.api.send('POST', '/v1/runs', {
    agent: 'fresh',
    content: 'hi',
  })
  expect([status, body.detail]).toEqual([
    404,
    'there is no agent "fresh". The agents are: default, retired',
  ])
})

test('an old store accepts a run of a new agent, which waits for a loop that has it and can be cancelled', async () => {
  await stack.start(['api'])
  const start = () =>
    stack.api.start(play(['echo', { text: 'hi' }]), { agent: 'fresh' }).catch(() => undefined)
  fresh = await until('the run to be accepted', start)
  await waitsFor(fresh.session, { kind: 'agent', name: 'fresh' })
  await expect
    .poll(async () => (await stack.api.ok('GET', `/v1/sessions/${fresh.session}`)).state, {
      timeout: 60_000,
    })
    .toBe('waiting')

  const unwanted = await start()
  await waitsFor(unwanted.session, { kind: 'agent', name: 'fresh' })
  await stack.api.ok('POST', `/v1/sessions/${unwanted.session}/cancel`, {})
  expect(await stack.api.outcome(unwanted.id)).toMatchObject({ reason: 'cancelled' })
})

test('it then waits for a gateway and a worker, and finishes with no failed attempt while the old replicas still run', async () => {
  await stack.start(['agent-loop'])
  await stack.api.event(fresh.session, 'request/header')
  await waitsFor(fresh.session, { kind: 'agent', name: 'fresh' })
  await stack.start(['llm-gateway'])
  await stack.api.event(fresh.session, 'tool/call')
  const early = await stack.api.start('hi', { agent: 'guarded' })
  await waitsFor(early.session, { kind: 'pool', name: 'default' })
  await stack.start(['tool-executor', 'session-store'])
  expect(await stack.api.outcome(early.id)).toMatchObject({ reason: 'completed' })
  expect(await stack.api.outcome(fresh.id)).toMatchObject({ reason: 'completed', text: 'hi' })
  expect(await stack.api.events(fresh.session, 'assistant/attempt')).toEqual([])

  const runs = Array.from({ length: 20 }, () =>
    stack.api.run(play(['echo', { text: 'hi' }]), { agent: 'fresh' }),
  )
  for (const run of await Promise.all(runs))
    expect(run).toMatchObject({ reason: 'completed', text: 'hi' })
})

test('a turn whose agent was removed ends with an error that names no other agent', async () => {
  await Promise.all(SERVICES.map(stopOld))
  const [approval] = (await stack.api.ok('GET', '/v1/approvals')).items
  await stack.api.ok('POST', `/v1/approvals/${approval.id}`, { decision: 'allow' })
  const { error, session } = await stack.api.outcome(retired.id)
  expect(error).toEqual({ code: 'AGENT_NOT_FOUND', message: 'there is no agent "retired"' })
  expect(JSON.stringify(await stack.api.events(session))).not.toContain('secret')
})
