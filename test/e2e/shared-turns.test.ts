import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { type Issuer, startIssuer } from '../fixture/issuer.ts'
import { play } from '../fixture/model.ts'
import { NatsClient } from '../fixture/nats.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack
let issuer: Issuer
let [release, intern, contractor, reviewer] = [] as unknown as [Api, Api, Api, Api]

const keyNamed = async (name: string) =>
  new Api(
    stack.api.url,
    (await stack.api.ok('POST', '/v1/keys', { name, scopes: ['read', 'run', 'approve'] })).key,
  )

beforeAll(async () => {
  issuer = await startIssuer()
  const fourEyes = { tools: { ask: ['idempotent_effect'] }, approvals: { distinctApprover: true } }
  const insert = [
    { id: 'release-policy', name: join(import.meta.dirname, 'plugins/release-policy.ts') },
    { id: 'four-eyes', name: 'drover-harness/agent', config: fourEyes },
  ]
  const issuers = [{ ...issuer.config, tenant: 'default', scopes: ['read', 'run', 'all-sessions'] }]
  stack = await startStack({ patch: [TEST_TOOLS, { insert }, { id: 'oidc', config: { issuers } }] })
  ;[release, intern, contractor, reviewer] = await Promise.all([
    keyNamed('release'),
    keyNamed('intern'),
    keyNamed('contractor'),
    keyNamed('reviewer'),
  ])
})
afterAll(async () => {
  issuer?.stop()
  await stack?.stop()
})

const delegated = (prompt: string) => play(['subagent', { description: 'help', prompt }])
const pending = (session: string) =>
  until(
    'an approval',
    async () => (await stack.api.ok('GET', `/v1/approvals?session=${session}`)).items[0],
  )
const allow = async (api: Api, { id }: { id: string }) =>
  (await api.send('POST', `/v1/approvals/${id}`, { decision: 'allow' })).status

/** Starts a turn as `opener`, and has it take in a message from `joiner` after its first step. */
async function sharedTurn(
  opener: Api,
  joiner: Api,
  mode: string,
  content: string,
  agent = 'default',
) {
  const gate = randomUUID()
  const run = await opener.start(play(['effect', { text: gate, gate }]), { agent })
  await until('the first step', () => stack.effects().includes(gate))
  await joiner.ok('POST', `/v1/sessions/${run.session}/messages`, { content, mode })
  stack.open(gate)
  return run
}

describe.for([
  ['steers it', 'steer', (call: string) => call],
  ['injects into it', 'inject', (call: string) => call],
  ['steers it to a subagent', 'steer', delegated],
  [
    "injects a task for a subagent's subagent",
    'inject',
    (call: string) => delegated(delegated(call)),
  ],
] as const)('when another caller joins a turn and %s', ([name, mode, route]) => {
  const deploy = (who: string) => ({
    text: `deploy ${who} ${name}`,
    content: route(play(['effect', { text: `deploy ${who} ${name}` }])),
  })

  test("a guard that denies that caller denies the turn's call", async () => {
    const { text, content } = deploy('intern')
    const run = await sharedTurn(release, intern, mode, content)
    expect((await release.outcome(run.id)).text).toContain('interns may not deploy')
    expect(stack.effects()).not.toContain(text)
    expect((await release.run(content, { session: run.session })).text).toBe(text)
  })

  test('a policy that asks about that caller asks', async () => {
    const { text, content } = deploy('contractor')
    const run = await sharedTurn(release, contractor, mode, content)
    const approval = await pending(run.session)
    expect(approval.reason).toBe('a contractor asked')
    expect(stack.effects()).not.toContain(text)
    await allow(reviewer, approval)
    expect((await release.outcome(run.id)).text).toBe(text)
  })

  test('neither is a distinct approver, under any user', async () => {
    const content = route(play(['idempotent_effect', { text: name }]))
    const run = await sharedTurn(
      release.as('alice'),
      intern.as('alice'),
      mode,
      content,
      'four-eyes',
    )
    const approval = await pending(run.session)
    for (const api of [release, intern, reviewer.as('alice')])
      expect(await allow(api, approval)).toBe(403)
    expect(await allow(reviewer, approval)).toBe(200)
    expect((await release.outcome(run.id)).text).toBe(name)
  })
})

test('a caller that may deploy lends nothing to the turn of one that may not', async () => {
  const run = await sharedTurn(
    intern,
    release,
    'steer',
    play(['effect', { text: 'deploy borrowed' }]),
  )
  expect((await intern.outcome(run.id)).text).toContain('interns may not deploy')
})

test("a guard sees the claims of a steer's token", async () => {
  const token = new Api(stack.api.url, await issuer.token({ sub: 'sam', role: 'intern' }))
  const run = await sharedTurn(
    release,
    token,
    'steer',
    play(['effect', { text: 'deploy by claims' }]),
  )
  expect((await release.outcome(run.id)).text).toContain('interns may not deploy')
})

test('an inject counts in the turn that takes it in, however long it waited, and in no later one', async () => {
  const { id: session } = await release.ok('POST', '/v1/sessions', { agent: 'four-eyes' })
  const inject = (api: Api) =>
    api.ok('POST', `/v1/sessions/${session}/messages`, { content: 'note', mode: 'inject' })
  await inject(intern)
  for (let count = 0; count < 40; count++) await inject(release)
  for (const [text, status] of [
    ['first', 403],
    ['second', 200],
  ] as const) {
    const run = await release.start(play(['idempotent_effect', { text }]), { session })
    const approval = await pending(session)
    expect(await allow(intern, approval)).toBe(status)
    await allow(reviewer, approval)
    await release.outcome(run.id)
  }
})

test('a publisher on NATS cannot allow its own call by leaving out the user', async () => {
  const bus = await NatsClient.connect(stack.servers.nats.url)
  await bus.request({
    id: 'asks',
    user: 'alice',
    agent: 'four-eyes',
    content: play(['idempotent_effect', { text: 'bus' }]),
  })
  const { id: approval } = await pending((await bus.reply('asks', 'waiting')).session)
  await bus.request({ id: 'allows', approval, decision: 'allow' }, 'default.approval')
  expect((await bus.reply('allows', 'rejected')).error.code).toBe('FORBIDDEN')
  await bus.nc.close()
})
