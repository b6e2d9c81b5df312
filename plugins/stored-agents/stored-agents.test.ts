import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { type Issuer, startIssuer } from '../../test/fixture/issuer.ts'
import { play } from '../../test/fixture/model.ts'
import { NatsClient } from '../../test/fixture/nats.ts'
import { until } from '../../test/fixture/processes.ts'
import { MAIN, type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

/** The base's own plugin: a tool, and a consumer. */
const OWN_PLUGIN = `import { appendFileSync } from 'node:fs'
  import { z } from 'drover-harness/plugin'
  export const service = 'tool-executor'
  export const inject = ['tools']
  export function apply(ctx) {
    ctx.tools.register({ name: 'whoami', description: 'Names the agent', input: z.object({}),
      execute: (_, { agent, session }) => [agent.name, session.agent, agent.stored?.name].join(' ') })
    ctx.on('session/event', ({ type, session }) => void appendFileSync('audit.log', session + ' ' + type + '\\n'))
  }`
const BASE = {
  prompt: 'Base prompt.',
  extendable: { models: ['openai/small*'] },
  plugins: [{ name: './own.ts' }],
}
const VISITORS = { tenant: 'acme', scopes: ['read', 'run'], agents: ['public'] }

let stack: Stack
let issuer: Issuer
let team: Api

const row = (id: string, config: object) => ({ id, name: 'drover-harness/agent', config })
const patchWith = (base: object, fixed: object) => [
  TEST_TOOLS,
  { insert: [row('base', base), row('fixed', { tools: { ask: ['effect'] }, ...fixed })] },
  { id: 'oidc', config: { issuers: [{ ...issuer.config, ...VISITORS }] } },
]
const put = (name: string, definition: object = {}) =>
  team.ok('PUT', `/v1/agents/${name}`, { extends: 'base', ...definition })
const split = (name: string, weights: object) =>
  team.ok('PUT', `/v1/agents/${name}/traffic`, { weights })
const versionsIn = async (session: string) =>
  (await team.events(session, 'turn/start')).map(({ data }) => data.agentVersion)
const resultsIn = async (session: string) =>
  (await team.events(session, 'tool/result')).map(({ data }) => data.code ?? data.content)
/** The model, temperature and first line of the prompt in each request for this message. */
const requestsFor = (content: string) =>
  stack.model.requests
    .filter(({ prompt }) => prompt === content)
    .map(({ body }) => [
      body.model,
      body.temperature,
      `${body.messages[0]?.content}`.split('\n')[0],
    ])
async function approve(session: string) {
  const { id } = (await team.event(session, 'approval/asked')).data
  await team.ok('POST', `/v1/approvals/${id}`, { decision: 'allow' })
}

beforeAll(async () => {
  issuer = await startIssuer()
  stack = await startStack({
    patch: patchWith(BASE, { prompt: 'Old row.', params: { temperature: 1 } }),
    files: { 'own.ts': OWN_PLUGIN },
    processes: [
      ['session-store', 'api', 'llm-gateway'],
      ['agent-loop', 'tool-executor'],
    ],
  })
  const scopes = ['read', 'run', 'approve', 'agents']
  const { key } = await stack.api.ok('POST', '/v1/keys', { name: 'team', tenant: 'acme', scopes })
  team = new Api(stack.api.url, key)
})
afterAll(async () => {
  issuer?.stop()
  await stack?.stop()
})

test('a version runs as soon as it is stored, a session follows it, and name@1 does not', async () => {
  const first = { prompt: 'One ${OPENAI_API_KEY} {{agent}}\0', model: 'openai/small-1' }
  expect(await put('support', first)).toEqual({ name: 'support', version: 1 })
  expect((await put('support', first)).version).toBe(1)
  await team.run('versions', { agent: 'support', session: 'follows' })
  expect((await put('support', { params: { temperature: 0.5 } })).version).toBe(2)
  await team.run('versions', { agent: 'support', session: 'follows' })
  await team.run('versions', { agent: 'support@1', session: 'pinned' })
  const one = ['small-1', undefined, 'One ${OPENAI_API_KEY} support\0']
  expect(requestsFor('versions')).toEqual([one, ['scripted', 0.5, 'Base prompt.'], one])
  expect([await versionsIn('follows'), await versionsIn('pinned')]).toEqual([[1, 2], [1]])

  const { items } = await team.ok('GET', '/v1/sessions?agent=support')
  expect(items).toMatchObject([{ agent: 'support' }, { agent: 'support' }])
  expect(await team.ok('GET', '/v1/agents/support/versions?limit=1')).toMatchObject({
    items: [{ version: 1, definition: first, principal: 'key:team' }],
    next: '1',
  })
  const status = async (api: Api, more: object) =>
    (await api.send('POST', '/v1/runs', { content: 'hi', ...more })).status
  expect(await status(team, { agent: 'support@3' })).toBe(404)
  expect(await status(team, { agent: 'default@1' })).toBe(404)
  expect(await status(team, { agent: 'support@2', session: 'pinned' })).toBe(409)
  expect(await status(stack.api, { agent: 'support' })).toBe(404)
})

test('what is invalid or too wide is refused with its field, and changes nothing', async () => {
  const refusals: [string, object, number, string][] = [
    ['support', { extends: 'base', model: 'openai/large' }, 400, 'model: "base" does not allow'],
    ['support', { extends: 'default', fallbacks: ['openai/small'] }, 400, 'fallbacks[0]:'],
    ['support', { extends: 'base', tools: { add: ['web_fetch'] } }, 400, 'tools.add:'],
    ['support', { extends: 'default', tools: { allow: ['whoami'] } }, 400, 'no tool "whoami"'],
    ['support', { extends: 'base', plugins: [{ name: 'x' }] }, 400, 'plugins: only the operator'],
    ['support', { extends: 'base', promt: 'x' }, 400, 'promt'],
    ['support', { extends: 'fixed' }, 400, 'extends: "fixed" is not an agent that you can extend'],
    ['support', { extends: 'support' }, 400, 'extends:'],
    ['support', { extends: 'base', prompt: 'x'.repeat(300_000) }, 413, 'larger than'],
    ['fixed', { extends: 'base' }, 409, 'reserved'],
    ['support/traffic', { weights: { 3: 1 } }, 400, 'weights: "support" has no version "3"'],
    ['support/traffic', { weights: { 1: 0 } }, 400, 'weights: one must be more than 0'],
  ]
  for (const [path, body, status, reason] of refusals)
    expect(await team.send('PUT', `/v1/agents/${path}`, body)).toMatchObject({
      status,
      body: { detail: expect.stringContaining(reason) },
    })
  expect((await team.ok('GET', '/v1/agents/support/changes')).items).toHaveLength(2)
})

test('changes made at once get versions without gaps', async () => {
  const puts = await Promise.all([1, 2, 3, 4, 5].map((n) => put('raced', { prompt: `${n}` })))
  expect(puts.map(({ version }) => version).toSorted()).toEqual([1, 2, 3, 4, 5])
})

test("it has its base's plugins, which see the base's name", async () => {
  const { session } = await team.run(play(['whoami']), { agent: 'support' })
  expect(await resultsIn(session)).toEqual(['base base support'])
  await expect
    .poll(() => readFileSync(join(stack.dir, 'audit.log'), 'utf8'))
    .toContain(`${session} turn/end`)
})

test('a turn keeps its version, but loses a right that a newer one withdraws', async () => {
  await put('keeper', { prompt: 'First.', tools: { ask: ['effect'] } })
  const content = play(['effect', { text: 'kept' }], ['echo', { text: 'withdrawn' }])
  const { id, session } = await team.start(content, { agent: 'keeper' })
  const queued = await team.start('queued', { session })
  await team.event(session, 'approval/asked')
  await put('keeper', { prompt: 'Second.', model: 'openai/small', tools: { deny: ['echo'] } })
  await approve(session)
  await Promise.all([team.outcome(id), team.outcome(queued.id)])
  expect(requestsFor(content)).toEqual(Array(3).fill(['scripted', undefined, 'First.']))
  expect(await resultsIn(session)).toEqual(['kept', 'UNKNOWN_TOOL'])
  expect(requestsFor('queued')).toEqual([['small', undefined, 'Second.']])
  expect(await versionsIn(session)).toEqual([1, 2])
})

test('it can be a subagent, and its own subagents have no right that it lacks', async () => {
  await put('helper', { description: 'Helps', prompt: 'Helper.' })
  await put('boss', { tools: { deny: ['echo'] } })
  const task = play(['echo', { text: 'escaped' }])
  const delegate = async (agent: string, to?: string) => {
    const call = { description: 'task', prompt: task, agent: to }
    const { session } = await team.run(play(['subagent', call]), { agent })
    const child = (await team.event(session, 'tool/parked')).data.detail.session
    const { agent: name } = await team.ok('GET', `/v1/sessions/${child}`)
    return [name, ...(await versionsIn(child)), ...(await resultsIn(child))]
  }
  expect(await delegate('default', 'helper@1')).toEqual(['helper', 1, 'escaped'])
  expect(stack.model.requests.at(-1)?.body.messages[0]?.content).toContain('- helper: Helps')
  expect(await delegate('boss', 'helper')).toEqual(['helper', 1, 'UNKNOWN_TOOL'])
  expect(await delegate('boss')).toEqual(['boss', 1, 'UNKNOWN_TOOL'])
})

test("it works over NATS and the protocols, in forks and imports, and in an issuer's list", async () => {
  const bus = await NatsClient.connect(stack.servers.nats.url)
  await bus.request({ id: 'bus', agent: 'support@1', content: 'hi' }, 'acme')
  const { session } = await bus.reply('bus', 'finished', { tenant: 'acme' })
  await bus.nc.close()
  const fork = await team.ok('POST', `/v1/sessions/${session}/fork`, {})
  const exported = await (await team.fetch('GET', `/v1/sessions/${session}/export`)).text()
  await team.ok('POST', '/v1/sessions/import?id=imported', exported)
  for (const copy of [fork.id, 'imported']) {
    await team.run('again', { session: copy })
    expect(await versionsIn(copy)).toEqual([1, 1])
  }

  const messages = [{ id: 'm', role: 'user', content: 'protocols' }]
  await team.ok('POST', '/v1/chat/completions', { model: 'support@1', messages })
  const input = { threadId: 'thread', runId: 'run', messages }
  await (await team.fetch('POST', '/v1/ag-ui/support@1', input)).text()
  expect(requestsFor('protocols').map(([model]) => model)).toEqual(['small-1', 'small-1'])

  await put('public')
  const visitor = new Api(team.url, await issuer.token({ sub: 'visitor' }))
  expect((await visitor.ok('GET', '/v1/models')).data).toMatchObject([{ id: 'public' }])
  expect((await visitor.run('hi', { agent: 'public' })).reason).toBe('completed')
  for (const agent of ['support', 'base'])
    expect((await visitor.send('POST', '/v1/runs', { agent, content: 'hi' })).status).toBe(404)
})

test('a delete ends open turns and refuses new ones, and sessions keep their history', async () => {
  await put('doomed', { tools: { ask: ['effect'] } })
  await split('doomed', { 1: 1 })
  const { id, session } = await team.start(play(['effect', { text: 'late' }]), { agent: 'doomed' })
  await team.event(session, 'approval/asked')
  await team.ok('DELETE', '/v1/agents/doomed')
  await approve(session)
  expect((await team.outcome(id)).error).toMatchObject({ code: 'AGENT_NOT_FOUND' })
  expect(stack.effects()).not.toContain('late')
  expect((await team.send('POST', '/v1/runs', { session, content: 'hi' })).status).toBe(404)
  await team.ok('GET', `/v1/sessions/${session}/projections/todos`)
  expect((await put('doomed')).version).toBe(2)
  expect((await team.ok('GET', '/v1/agents/doomed/changes')).items).toMatchObject([
    { kind: 'version', version: 1, principal: 'key:team' },
    { kind: 'traffic', weights: { 1: 1 } },
    { kind: 'delete' },
    { kind: 'version', version: 2 },
  ])
})

test('a replica that is not told of a change finds it by itself', async () => {
  const weights = `replace(entry, '"bases"', '"weights":{"1":1},"bases"')`
  await stack.query(`update stored_agents set entry = ${weights} where name = 'support';
    update stored_agent_tenants set revision = 'unannounced'`)
  await until('version 1 to run', async () => {
    await team.run('hi', { session: 'follows' })
    return (await versionsIn('follows')).at(-1) === 1
  })
})

test('the command line applies a file as Windows saves it, shows a diff, and rolls back', async () => {
  const drover = async (...args: string[]) => {
    const command = stack.node(MAIN, 'agents', ...args, '--url', team.url)
    await command.exited
    return until('its output', () => command.output.trim())
  }
  const definition = { extends: 'default', prompt: 'Be brief.\n\nBe kind.\n' }
  await stack.api.ok('PUT', '/v1/agents/filed', definition)
  const file = '\uFEFF\nextends: default\n\nprompt: |\n  Be brief.\n\n  Be fair.\n\n'
  writeFileSync(join(stack.dir, 'filed.yml'), file.replaceAll('\n', '\r\n'))
  expect(await drover('diff', 'filed.yml')).toContain('   Be brief.\n \n-  Be kind.\n+  Be fair.')
  expect(await drover('apply', 'filed.yml', '--traffic', '10')).toBe(
    'filed@2 published. Traffic: @1 90%, @2 10%.',
  )
  expect(await drover('rollback', 'filed')).toBe('filed@1 has all the traffic.')
  expect(await drover('list')).toMatch(/^filed +2 +default +@1 100%$/m)
})

test("after a rollout a turn keeps its settings, and has only the rights of its base's new row", async () => {
  await put('cut', { model: 'openai/small', tools: { allow: ['effect', 'echo'], ask: ['effect'] } })
  const [fixed = '', cut = ''] = ['fixed', 'cut'].map((text) =>
    play(['effect', { text }], ['echo', { text }]),
  )
  const runs = [
    await team.start(fixed, { agent: 'fixed' }),
    await team.start(cut, { agent: 'cut' }),
  ]
  for (const { session } of runs) await team.event(session, 'approval/asked')
  const narrower = { ...BASE, prompt: 'New base.', extendable: {}, tools: { deny: ['echo'] } }
  const changed = { prompt: 'New row.', model: 'openai/new' }
  writeFileSync(stack.patchFile, JSON.stringify(patchWith(narrower, changed)))
  await stack.replica('agent-loop').kill()
  await stack.start(['agent-loop', 'tool-executor'])

  for (const { id, session } of runs) {
    await approve(session)
    expect((await team.outcome(id)).reason).toBe('completed')
    await team.run('next turn', { session })
  }
  expect(requestsFor(fixed)).toEqual(Array(3).fill(['scripted', 1, 'Old row.']))
  expect(requestsFor(cut)).toEqual(Array(3).fill(['small', undefined, 'Base prompt.']))
  expect(await resultsIn(runs[1].session)).toEqual(['cut', 'UNKNOWN_TOOL'])
  expect(requestsFor('next turn')).toEqual([
    ['new', undefined, 'New row.'],
    ['scripted', undefined, 'New base.'],
  ])
})
