import { join } from 'node:path'
import { SERVICES } from '@drover/contracts/ids'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { play } from '../../test/fixture/model.ts'
import { MAIN, type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

const POLICY = `
import { defineTool, z } from 'drover-harness/plugin'
export const service = 'tool-executor'
export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register(defineTool({
    name: 'even',
    description: 'Takes an even number.',
    input: z.object({ number: z.number().refine((number) => number % 2 === 0, 'must be even') }),
    execute: ({ number }) => 'got ' + number,
  }))
  ctx.tools.guard((call) => (call.arguments.text === 'forbidden' ? 'not that text' : undefined))
  ctx.on('tools/pre-execute', (call, next) =>
    call.arguments.text === 'LOUD' ? { kind: 'allow', arguments: { text: 'loud' } } : next())
}`

let stack: Stack

beforeAll(async () => {
  const agent = (id: string, approvals = {}) => ({
    id,
    name: 'drover-harness/agent',
    config: { tools: { ask: ['*'] }, approvals },
  })
  const people = {
    id: 'people',
    name: join(import.meta.dirname, '../../test/e2e/plugins/people.ts'),
  }
  const insert = [
    people,
    { id: 'policy', name: './policy.mjs' },
    agent('careful'),
    agent('hasty', { expireSeconds: 0.2 }),
    agent('patient', { expireSeconds: 3600 }),
    agent('four-eyes', { distinctApprover: true }),
  ]
  stack = await startStack({ files: { 'policy.mjs': POLICY }, patch: [TEST_TOOLS, { insert }] })
})
afterAll(() => stack?.stop())

const as = (principal: string, tenant = 'default', scopes = 'read,run,approve') =>
  new Api(stack.api.url, `${tenant}:${principal}:${scopes}`)
const decide = (id: string, decision: string, api = as('bob'), reason?: string) =>
  api.send('POST', `/v1/approvals/${id}`, { decision, reason })
const pending = async (query = '', api = as('bob')) =>
  (await api.ok('GET', `/v1/approvals?${query}`)).items
const runs = (text: string) => stack.effects().filter((line) => line === text).length

async function ask(text: string, agent = 'careful', api = as('alice')) {
  const { id: run, session } = await api.start(play(['effect', { text }]), {
    agent,
    metadata: { odd: '\0\ud800\\u' },
  })
  return { run, session, id: (await api.event(session, 'approval/asked')).data.id }
}

test('an approval outlives every process and the bus, and its call runs once', async () => {
  const { run, session, id } = await ask('survivor')
  const listed = {
    id,
    session,
    name: 'effect',
    arguments: '{"text":"survivor"}',
    principal: 'alice',
  }
  expect(await pending()).toMatchObject([listed])
  await stack.replica('api').kill('SIGTERM')
  await stack.servers.nats.stop()
  stack.servers.nats.wipe()
  await stack.servers.nats.start()
  await stack.start(SERVICES)

  expect(await pending(`session=${session}`)).toMatchObject([listed])
  expect((await stack.api.ok('GET', `/v1/runs/${run}`)).status).toBe('waiting')
  const replies = await Promise.all(
    [1, 2, 3].map(() => decide(id, 'allow', as('bob'), 'looks right')),
  )
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200])
  expect(await pending()).toEqual([])
  expect((await stack.api.outcome(run)).text).toBe('survivor')

  expect(await decide(id, 'allow', as('carol'))).toMatchObject({
    status: 200,
    body: { principal: 'bob', reason: 'looks right' },
  })
  expect(await decide(id, 'deny')).toMatchObject({ status: 409, body: { code: 'ALREADY_DECIDED' } })
  expect(await stack.api.events(session, 'approval/decided')).toMatchObject([
    { data: { principal: 'bob', reason: 'looks right' } },
  ])
  expect(runs('survivor')).toBe(1)
})

test('a denial reaches the model with its reason', async () => {
  const { run, id } = await ask('denied')
  await decide(id, 'deny', as('bob'), 'too risky')
  expect(await stack.api.outcome(run)).toMatchObject({
    reason: 'completed',
    text: expect.stringContaining('too risky'),
  })
  expect(runs('denied')).toBe(0)
})

test('of two opposite decisions at once, only one is accepted', async () => {
  const { run, id } = await ask('contested')
  const [allow, deny] = await Promise.all([decide(id, 'allow'), decide(id, 'deny')])
  expect([allow.status, deny.status].sort()).toEqual([200, 409])
  await stack.api.outcome(run)
  expect(runs('contested')).toBe(allow.status === 200 ? 1 : 0)
})

test('only an approver of its tenant can see or decide it, and a cancel withdraws it', async () => {
  const { run, session, id } = await ask('withdrawn')
  expect(await pending('', as('eve', 'other'))).toEqual([])
  expect((await as('eve', 'other').send('GET', `/v1/approvals?session=${session}`)).status).toBe(
    404,
  )
  expect((await decide(id, 'allow', as('eve', 'other'))).status).toBe(404)
  expect((await decide(id, 'allow', as('bob', 'default', 'read,run'))).status).toBe(403)
  for (const unknown of ['nothing', `${id}0`])
    expect((await decide(unknown, 'allow')).body.code).toBe('APPROVAL_NOT_FOUND')
  expect((await decide(id, 'maybe')).status).toBe(400)
  expect((await stack.api.send('GET', '/v1/approvals?after=nonsense')).status).toBe(400)

  await stack.api.ok('POST', `/v1/sessions/${session}/cancel`)
  expect(await pending(`session=${session}`)).toEqual([])
  expect(await decide(id, 'allow')).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('cancelled') },
  })
  expect((await stack.api.outcome(run)).reason).toBe('cancelled')
  expect(runs('withdrawn')).toBe(0)
})

test('an approval that nobody decides expires, and its call is denied', async () => {
  const { run, id } = await ask('expired', 'hasty')
  expect((await stack.api.outcome(run)).text).toContain('expired')
  expect((await decide(id, 'allow')).status).toBe(409)
  expect(runs('expired')).toBe(0)
})

test('an approval expires by a job in the format that earlier releases stored', async () => {
  const { run, id } = await ask('stored', 'patient')
  const due = await stack.query(
    "update jobs set due = now() where kind = 'approval-expiry' and payload = $1 returning id",
    [JSON.stringify(id)],
  )
  expect(due).toHaveLength(1)
  expect((await stack.api.outcome(run)).text).toContain('expired')
  expect(runs('stored')).toBe(0)
})

test('an agent can require an approver who neither started nor steered the turn', async () => {
  const first = await ask('first', 'four-eyes')
  expect((await decide(first.id, 'allow', as('alice'))).status).toBe(403)
  await as('bob').ok('POST', `/v1/sessions/${first.session}/messages`, {
    content: play(['effect', { text: 'steered' }]),
    mode: 'steer',
  })
  expect((await decide(first.id, 'deny', as('alice'))).status).toBe(200)
  const { id } = (await stack.api.event(first.session, 'approval/asked', 2)).data
  expect((await decide(id, 'allow', as('bob'))).status).toBe(403)
  expect((await decide(id, 'allow', as('carol'))).status).toBe(200)
  expect((await stack.api.outcome(first.run)).text).toBe('steered')
})

test('a distinct approver must not have taken part before the turn, or through a subagent', async () => {
  const { id: session } = await as('alice').ok('POST', '/v1/sessions', { agent: 'four-eyes' })
  await as('bob').ok('POST', `/v1/sessions/${session}/messages`, {
    content: 'a hint',
    mode: 'inject',
  })
  const prompt = play(['effect', { text: 'delegated' }])
  const run = await as('alice').start(play(['subagent', { description: 'help', prompt }]), {
    session,
  })
  for (const name of ['subagent', 'effect']) {
    await expect.poll(() => pending(`session=${session}`)).toMatchObject([{ name }])
    const [{ id }] = await pending(`session=${session}`)
    expect((await decide(id, 'allow', as('bob'))).status).toBe(403)
    expect((await decide(id, 'allow', as('carol'))).status).toBe(200)
  }
  expect((await stack.api.outcome(run.id)).text).toContain('delegated')
})

test('the list pages across sessions and within one', async () => {
  const api = as('alice', 'paged')
  const calls = Array.from({ length: 3 }, (): any => ['parallel_effect', { text: 'paged' }])
  for (const session of ['a', 'b']) {
    await api.start(play(calls), { agent: 'careful', session })
    await api.event(session, 'approval/asked', 3)
  }
  const pages: any[][] = []
  for (let after = ''; after !== null; ) {
    const { items, next } = await api.ok(
      'GET',
      `/v1/approvals?limit=2${after && `&after=${after}`}`,
    )
    pages.push(items)
    after = next
  }
  expect(pages.map((items) => items.map(({ session }) => session).join(''))).toEqual([
    'aa',
    'ab',
    'bb',
  ])
  expect(pages.flat()).toEqual(await pending('', api))
})

test("a session's list includes its subagents'", async () => {
  const api = as('alice', 'family')
  const delegate = (prompt: string) => play(['subagent', { description: 'help', prompt }])
  const { id: run, session } = await api.start(
    delegate(delegate(play(['effect', { text: 'grandchild' }]))),
    { agent: 'careful' },
  )
  await ask('stranger', 'careful', api)
  const asked: string[] = []
  for (const name of ['subagent', 'subagent', 'effect']) {
    await expect.poll(() => pending(`session=${session}`, api)).toMatchObject([{ name }])
    const [approval] = await pending(`session=${session}`, api)
    asked.push(approval.session)
    await decide(approval.id, 'allow', api)
  }
  expect(new Set(asked).size).toBe(3)
  expect((await api.outcome(run)).text).toContain('grandchild')
})

const edit = (id: string, args: unknown, decision = 'allow') =>
  as('bob').send('POST', `/v1/approvals/${id}`, { decision, arguments: args })

test('an invalid edit leaves the approval open, and a valid one runs, is logged and is told to the model', async () => {
  const { run, session, id } = await ask('draft')
  for (const [args, reason, decision] of [
    [{ text: 7 }, /text.*string/],
    [{}, /text/],
    [{ text: 'final', gaet: 'x' }, /no argument .*gaet/],
    ['{"text":', /not valid JSON/],
    ['[]', /must be a JSON object/],
    [{ text: 'final' }, /only a call that is allowed/, 'deny'],
  ] as const) {
    const { status, body } = await edit(id, args, decision)
    expect([status, JSON.stringify(body)]).toEqual([400, expect.stringMatching(reason)])
  }
  expect(await pending(`session=${session}`)).toHaveLength(1)

  const edited = '{"text":"final"}'
  expect((await edit(id, { text: 'final' })).body).toMatchObject({ arguments: edited })
  await stack.api.outcome(run)
  expect([runs('draft'), runs('final')]).toEqual([0, 1])
  const logged = (await stack.api.events(session)).flatMap(({ type, data }) =>
    data.arguments ? [[type, data.arguments]] : [],
  )
  expect(logged).toEqual([
    ['approval/asked', '{"text":"draft"}'],
    ['approval/decided', edited],
    ['tool/start', edited],
  ])
  expect(JSON.stringify(stack.model.requests.at(-1)?.body)).toMatch(
    /The approver edited your call.*?final/,
  )
  const repeats = [edit(id, ` ${edited}`), edit(id, { text: 'other' }), decide(id, 'allow')]
  expect((await Promise.all(repeats)).map(({ status }) => status)).toEqual([200, 409, 409])
})

test.for([
  ['forbidden', 'not that text'],
  ['LOUD', "would change the approver's edit"],
])('an edit to %s must pass policy as it is', async ([text, reason]) => {
  const { run, session, id } = await ask(`before ${text}`)
  await edit(id, { text })
  await stack.api.outcome(run)
  expect((await stack.api.event(session, 'tool/result')).data).toMatchObject({
    code: 'DENIED',
    content: expect.stringContaining(reason),
  })
  expect(stack.effects().filter((line) => /forbidden|loud/i.test(line))).toEqual([])
})

test('an edit that only the worker can fault leaves the approval open too', async () => {
  const { id: run, session } = await as('alice').start(play(['even', { number: 2 }]), {
    agent: 'careful',
  })
  const { id } = (await stack.api.event(session, 'approval/asked')).data
  expect(await edit(id, { number: 3 })).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining('must be even') },
  })
  expect((await edit(id, { number: 4 })).status).toBe(200)
  await stack.api.outcome(run)
  expect((await stack.api.event(session, 'tool/result')).data.content).toBe('got 4')
})

test('a distinct approver cannot edit, since no second person would see the call', async () => {
  const { run, id } = await ask('reviewed', 'four-eyes')
  expect(await edit(id, { text: 'unreviewed' })).toMatchObject({
    status: 403,
    body: { detail: expect.stringContaining('cannot edit') },
  })
  const tookPart = async (name: string) => (await as(name).ok('GET', `/v1/inbox/${id}`)).tookPart
  expect([await tookPart('alice'), await tookPart('bob')]).toEqual([true, false])
  expect((await edit(id, { text: 'reviewed' })).status).toBe(200)
  await stack.api.outcome(run)
  expect([runs('reviewed'), runs('unreviewed')]).toEqual([1, 0])
})

test('the inbox counts what waits, and keeps each outcome with who and why', async () => {
  const [alice, bob] = [as('alice', 'desk'), as('bob', 'desk')]
  const expired = await ask('expires', 'hasty', alice)
  await alice.outcome(expired.run)
  const [denied, edited, cancelled] = await Promise.all(
    ['one', 'two', 'three'].map((text) => ask(text, 'careful', alice)),
  )
  const questions = [{ question: 'Why?' }]
  const asking = await alice.start(play(['ask_user_question', { questions }]))
  await alice.event(asking.session, 'tool/parked')
  expect(await bob.ok('GET', '/v1/inbox/count')).toEqual({ approvals: 3, questions: 1 })
  const { items } = await bob.ok('GET', '/v1/inbox')
  expect(items.map(({ preview }) => preview).sort()).toEqual(['Why?', 'one', 'three', 'two'])
  const question = items.find(({ kind }) => kind === 'question')

  await decide(denied.id, 'deny', bob, 'not today')
  await bob.ok('POST', `/v1/approvals/${edited.id}`, {
    decision: 'allow',
    arguments: { text: '2' },
  })
  await alice.ok('POST', `/v1/sessions/${cancelled.session}/cancel`)
  await bob.ok('POST', `/v1/questions/${question.id}`, { answers: ['Because'] })
  const read = ({ id }) => bob.ok('GET', `/v1/inbox/${id}`)
  expect(await Promise.all([denied, edited, cancelled, expired, question].map(read))).toMatchObject(
    [
      {
        agent: 'careful',
        messages: [play(['effect', { text: 'one' }])],
        outcome: { status: 'denied', principal: 'bob', reason: 'not today' },
      },
      { edit: '{"text":"2"}', outcome: { status: 'allowed', edited: true } },
      { outcome: { status: 'cancelled', principal: 'alice' } },
      { outcome: { status: 'expired' } },
      { questions, outcome: { status: 'answered', principal: 'bob' } },
    ],
  )

  const first = await bob.ok('GET', '/v1/inbox/decisions?limit=2')
  const second = await bob.ok('GET', `/v1/inbox/decisions?limit=2&after=${first.next}`)
  expect([...first.items, ...second.items]).toMatchObject([
    { id: edited.id, preview: 'two', outcome: { status: 'allowed', principal: 'bob' } },
    { id: denied.id, name: 'effect', outcome: { reason: 'not today' } },
    { id: expired.id, outcome: { status: 'expired' } },
  ])
  expect(second.next).toBeNull()
  expect((await as('eve', 'other').ok('GET', '/v1/inbox/decisions')).items).toEqual([])
})

test('the command line edits a call', async () => {
  const { run, id } = await ask('typed')
  const args = ['--url', stack.api.url, '--arguments', '{"text":"retyped"}']
  expect(await stack.node(MAIN, 'approve', id, ...args).exited).toBe(0)
  await stack.api.outcome(run)
  expect([runs('typed'), runs('retyped')]).toEqual([0, 1])
})
