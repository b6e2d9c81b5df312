import { projectRequest } from '@drover/session/conversation'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { obey, play } from '../../test/fixture/model.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

const ID = '7301234567890123457'
const MANY = `
import { z } from 'drover-harness/plugin'
export const service = ['agent-loop', 'tool-executor']
export const inject = ['tools']
export function apply(ctx) {
  for (let n = 100; n < 245; n++)
    ctx.tools.register({
      name: 'crm_' + n,
      description: n === 244 ? 'Refunds an invoice.' : 'Reads a record.',
      input: z.object({ id: z.bigint() }),
      optIn: true,
      execute: ({ id }, { name }) => name + ' got ' + id,
    })
  ctx.tools.guard(({ name }) => (name === 'crm_243' ? 'not this one' : undefined))
  ctx.on('agent/route-call', ({ call }) => {
    if (call.name === 'crm_100') throw new Error('a bug')
  })
  ctx.on('agent/request', async (_, next) => {
    const config = await next()
    return { ...config, tools: config.tools.filter(({ name }) => name !== 'crm_240') }
  })
}`

let stack: Stack

beforeAll(async () => {
  const tools = { add: ['crm_*'], deny: ['crm_241'], ask: ['crm_242'] }
  const insert = [
    { id: 'many', name: './many.mjs' },
    { id: 'clerk', name: 'drover-harness/agent', config: { tools } },
  ]
  stack = await startStack({
    patch: [{ insert }],
    files: { 'many.mjs': MANY },
    script: (request) => (request.body.tools!.length > 128 ? { status: 400 } : obey(request)),
  })
})
afterAll(() => stack?.stop())

const through = (name: string): [string, object] => ['call_tool', { name, arguments: { id: 1 } }]
const offered = () => stack.model.requests.at(-1)!.body.tools!.map((tool) => tool.function.name)
const results = async (session: string) =>
  (await stack.api.events(session, 'tool/result')).map(({ data }) => data.code ?? data.content)

test('an agent with few tools gets just those', async () => {
  const { session } = await stack.api.run(play(through('bash')))
  expect(offered()).not.toContain('call_tool')
  expect(await results(session)).toEqual(['UNKNOWN_TOOL'])
})

test('a listener that throws while it routes a call fails only that call', async () => {
  const { session, reason } = await stack.api.run(play(['crm_100', { id: 1 }]), { agent: 'clerk' })
  expect([reason, await results(session)]).toEqual(['completed', ['HOOK_FAILED']])
})

test('an agent with 145 more finds and calls any, and each request starts with the one before', async () => {
  const written = `{ "name": "crm_244", "arguments": { "id": ${ID} } }`
  const before = stack.model.requests.length
  const { session, reason } = await stack.api.run(
    play(
      ['search_tools', { query: 'refund invoices' }],
      ['call_tool', written],
      ['crm_244', { id: 2 }],
    ),
    { agent: 'clerk' },
  )
  expect(reason).toBe('completed')
  expect(await results(session)).toEqual([
    expect.stringMatching(/^\{"name":"crm_244".*"inputSchema".*"id"/),
    `crm_244 got ${ID}`,
    'crm_244 got 2',
  ])
  expect(offered()).toEqual(expect.arrayContaining(['bash', 'write']))
  expect(offered()).not.toContain('crm_244')

  const bodies = stack.model.requests.slice(before).map(({ body }) => body)
  const last = bodies.at(-1)!
  for (const { tools, messages } of bodies)
    expect({ tools, messages }).toEqual({
      tools: last.tools,
      messages: last.messages.slice(0, messages.length),
    })
  expect(last.messages[4]).toMatchObject({
    tool_calls: [{ function: { name: 'call_tool', arguments: written } }],
  })

  const events = await stack.api.events(session)
  expect(events.filter(({ type }) => type === 'request/header')).toHaveLength(1)
  expect(events.filter(({ type }) => type === 'tool/start')).toHaveLength(2)
  const rebuilt = projectRequest(events)!
  expect(rebuilt.tools.map(({ name }) => name)).toEqual(offered())
  expect(rebuilt.messages[3]).toMatchObject({
    toolCalls: [{ name: 'call_tool', arguments: written }],
  })
})

test('policy applies to the real tool, and a tool that the agent lacks is neither found nor run', async () => {
  const { session } = await stack.api.run(
    play(
      ['crm_243', 'crm_241', 'crm_240', 'call_tool'].map(through),
      ['call_tool', '{"name":'],
      ['search_tools', { query: '240 241' }],
    ),
    { agent: 'clerk' },
  )
  expect(await results(session)).toEqual([
    'DENIED',
    ...Array(3).fill('UNKNOWN_TOOL'),
    'INVALID_ARGUMENTS',
    expect.stringContaining('No tool matches'),
  ])
})

test('an approval names the real tool, and the calls go on after every process is killed', async () => {
  const { id, session } = await stack.api.start(
    play([through('crm_242'), ['search_tools', { query: 'refund' }], through('crm_244')]),
    { agent: 'clerk' },
  )
  const asked = (await stack.api.event(session, 'approval/asked')).data
  expect(asked).toMatchObject({ name: 'crm_242', arguments: '{"id":1}' })
  const replica = stack.replica('api')
  await replica.kill()
  await stack.start(replica.services)
  await stack.api.ok('POST', `/v1/approvals/${asked.id}`, { decision: 'allow' })
  expect((await stack.api.outcome(id)).text).toMatch(/^crm_242 got 1\n.*Refunds.*\ncrm_244 got 1$/)
  expect(await stack.api.events(session, 'tool/start')).toHaveLength(2)
})
