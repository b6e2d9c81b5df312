import { once } from 'node:events'
import { createServer, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { HttpAgent } from '@ag-ui/client'
import { Drover } from '@drover/client'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { type Issuer, startIssuer } from '../fixture/issuer.ts'
import { play } from '../fixture/model.ts'
import { NatsClient } from '../fixture/nats.ts'
import { Process, until } from '../fixture/processes.ts'
import { filesHolding } from '../fixture/remains.ts'
import { API_KEY, MAIN, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack
let staff: Issuer
let customers: Issuer
let bus: NatsClient
let [api, alice, bob] = [] as unknown as [Api, Api, Api]
const webhooks: any[] = []
const receiver = createServer(async (incoming, response) => {
  webhooks.push(await json(incoming))
  response.end()
})

beforeAll(async () => {
  ;[staff, customers] = [await startIssuer(), await startIssuer()]
  await once(receiver.listen(0, '127.0.0.1'), 'listening')
  const hook = {
    url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`,
    secret: `whsec_${'A'.repeat(32)}`,
  }
  const issuers = [
    { ...staff.config, tenant: 'default', scopes: ['read', 'run'] },
    { ...customers.config, tenant: 'default', scopes: ['read', 'run'], agents: ['careful'] },
  ]
  const insert = [
    { id: 'careful', name: 'drover-harness/agent', config: { tools: { ask: ['effect'] } } },
    { id: 'hook', name: 'drover-harness/webhook', config: hook },
    ...['forgetful-routes', 'release-policy'].map((id) => ({
      id,
      name: join(import.meta.dirname, `plugins/${id}.ts`),
    })),
  ]
  const cors = { id: 'http', config: { allowedOrigins: ['https://app.example'] } }
  stack = await startStack({
    patch: [TEST_TOOLS, cors, { id: 'oidc', config: { issuers } }, { insert }],
  })
  ;[api, alice, bob] = [stack.api, stack.api.as('alice'), stack.api.as('bob')]
  bus = await NatsClient.connect(stack.servers.nats.url)
})
afterAll(async () => {
  for (const issuer of [staff, customers]) issuer?.stop()
  receiver.close().closeAllConnections()
  await bus?.nc.close()
  await stack?.stop()
})

const signedIn = async (claims: object, issuer = staff) =>
  new Api(api.url, await issuer.token(claims))
const statusOf = async (
  client: Api,
  method: string,
  path: string,
  body?: unknown,
  headers?: Record<string, string>,
) => (await client.fetch(method, path, body, headers)).status
const ownerOf = async (session: string) => (await api.ok('GET', `/v1/sessions/${session}`)).owner
const listed = async (client: Api, query = '') =>
  (await client.ok('GET', `/v1/sessions?${query}`)).items.map(({ id }: any) => id)
const pending = (client: Api, what: string, session: string) =>
  until(what, async () => (await client.ok('GET', `/v1/${what}?session=${session}`)).items[0])
const write = (content: string) => play(['write', { file_path: 'note', content }])
const note = async (client: Api, session: string) => {
  const response = await client.fetch('GET', `/v1/sessions/${session}/files/note`)
  return response.ok ? response.text() : response.status
}
const ASK = play(['ask_user_question', { questions: [{ question: 'Which colour?' }] }])
const delegate = (prompt: string, more = {}) =>
  play(['subagent', { description: 'help', prompt, ...more }])

describe('Drover-User', () => {
  test('names the principal and the owner, and the key still sees everything', async () => {
    const carol = api.as('auth0|carol@example.com')
    const owner = 'user:auth0|carol@example.com'
    const { session, text } = await carol.run(play(['whoami']))
    expect(JSON.parse(text)).toEqual({ principal: owner, owner, metadata: {} })
    expect(await carol.ok('GET', '/v1/me')).toEqual({
      tenant: 'default',
      principal: owner,
      owner,
      scopes: ['read', 'run', 'approve'],
    })
    expect(await ownerOf(session)).toBe(owner)
    const unowned = (await api.run('hello')).session
    expect(await listed(carol)).toEqual([session])
    expect(await statusOf(carol, 'GET', `/v1/sessions/${unowned}`)).toBe(404)
    const filter = `owner=${encodeURIComponent(owner)}`
    expect([
      await listed(api, filter),
      await listed(carol, filter),
      await listed(bob, filter),
    ]).toEqual([[session], [session], []])
    await expect
      .poll(() => webhooks.find(({ data }) => data.session === session)?.data.owner)
      .toBe(owner)
  })

  test.for(['', 'two words', 'a,b', 'zoë', 'x'.repeat(256)])(
    'is refused when it is %j',
    async (user) => {
      expect((await api.as(user).send('GET', '/v1/sessions')).body).toMatchObject({
        status: 400,
        detail: expect.stringContaining('Drover-User'),
      })
    },
  )

  test('is refused when it is sent twice', async () => {
    const headers = { authorization: `Bearer ${API_KEY}`, 'drover-user': ['alice', 'bob'] }
    const [response] = await once(request(`${api.url}/v1/sessions`, { headers }).end(), 'response')
    expect(response.resume().statusCode).toBe(400)
  })

  test('is stored exactly, whatever the metadata holds', async () => {
    const user = String.raw`CORP\user"\u0000`
    const { id } = await api
      .as(user)
      .ok('POST', '/v1/sessions', { metadata: { owner: 'user:bob', odd: '\0\ud800\\u' } })
    const forged = await api.ok('POST', '/v1/sessions', { metadata: { owner: `user:${user}` } })
    expect(await listed(api.as(user))).toEqual([id])
    expect(await ownerOf(forged.id)).toBeUndefined()
  })

  test('may be sent by a page on an allowed origin', async () => {
    const asks = {
      origin: 'https://app.example',
      'access-control-request-method': 'GET',
      'access-control-request-headers': 'drover-user',
    }
    const { headers } = await fetch(`${api.url}/v1/sessions`, { method: 'OPTIONS', headers: asks })
    expect(headers.get('access-control-allow-headers')).toContain('drover-user')
  })
})

describe('a token', () => {
  test('cannot act for a user, and needs a usable subject and claims of a bounded size', async () => {
    expect(
      await statusOf(
        (await signedIn({ sub: 'dora', scope: 'drover:all-sessions' })).as('alice'),
        'GET',
        '/v1/me',
      ),
    ).toBe(403)
    for (const claims of [
      { sub: '' },
      { sub: { id: 1 } },
      { sub: 'a\0' },
      { sub: 'dora', groups: 'g'.repeat(10_500) },
    ])
      expect(await statusOf(await signedIn(claims), 'GET', '/v1/me')).toBe(401)
  })

  test("gives tools its claims, in subagents too, and a caller's metadata cannot pass for them", async () => {
    const dora = await signedIn({ sub: 'dora', plan: 'free' })
    const { text } = await dora.run(delegate(play(['whoami'])), { metadata: { plan: 'gold' } })
    const owner = `token:${staff.url}#dora`
    expect(JSON.parse(text)).toMatchObject({
      principal: 'oidc:dora',
      owner,
      claims: { plan: 'free' },
      metadata: { plan: 'gold' },
    })
  })

  test('sees its whole tenant only with all-sessions, and administers only then', async () => {
    const { session } = await alice.run('hello')
    const [admin, support] = await Promise.all([
      signedIn({ sub: 'erin', scope: 'drover:admin' }),
      signedIn({ sub: 'erin', scope: 'drover:admin drover:all-sessions' }),
    ])
    for (const [path, refusal] of [
      [`/v1/sessions/${session}`, 404],
      ['/v1/keys', 403],
      ['/v1/fleet', 403],
    ] as const)
      expect([await statusOf(admin, 'GET', path), await statusOf(support, 'GET', path)]).toEqual([
        refusal,
        200,
      ])
    const own = await support.run('hello')
    expect(await listed(admin)).toEqual([own.session])
  })

  test("may use only its issuer's agents, and is told of no other", async () => {
    const fay = await signedIn({ sub: 'fay', scope: 'drover:all-sessions' }, customers)
    const { session } = await fay.run('hello', { agent: 'careful' })
    const other = (await api.run('hello')).session
    const messages = [{ id: 'm', role: 'user', content: 'hello' }]
    const exported = await (await fay.fetch('GET', `/v1/sessions/${session}/export`)).text()
    const refused = {
      '/v1/runs': { content: 'hello' },
      '/v1/sessions': { agent: 'default' },
      '/v1/sessions/import?id=swapped&agent=default': exported,
      [`/v1/sessions/${other}/messages`]: { content: 'hello', mode: 'inject' },
      '/v1/chat/completions': { model: 'default', messages },
      '/v1/ag-ui/default': { threadId: 't', runId: 'r', messages },
    }
    for (const [path, body] of Object.entries(refused))
      expect((await fay.send('POST', path, body)).body, path).toMatchObject({
        code: 'AGENT_NOT_FOUND',
        detail: expect.stringMatching(/are: careful$/),
      })
    expect((await fay.ok('GET', '/v1/agents')).items).toMatchObject([{ name: 'careful' }])
    expect((await fay.ok('GET', '/v1/models')).data).toMatchObject([{ id: 'careful' }])
  })

  test("answers its own questions with `run`, and neither another's nor an approval", async () => {
    const gus = await signedIn({ sub: 'gus', scope: 'drover:all-sessions' })
    const [own, foreign] = [await gus.start(delegate(ASK)), await alice.start(ASK)]
    const answer = async (session: string) =>
      statusOf(gus, 'POST', `/v1/questions/${(await pending(gus, 'questions', session)).id}`, {
        answers: ['red'],
      })
    expect([await answer(own.session), await answer(foreign.session)]).toEqual([200, 404])
    const interruptId = `question:${(await pending(gus, 'questions', foreign.session)).id}`
    const resume = [{ interruptId, status: 'resolved', payload: { answers: ['red'] } }]
    expect(
      await statusOf(gus, 'POST', '/v1/ag-ui/default', {
        threadId: own.session,
        runId: 'r',
        messages: [],
        resume,
      }),
    ).toBe(404)
    expect((await gus.outcome(own.id)).text).toContain('red')
    const { session } = await gus.start(play(['effect', { text: 'unapproved' }]), {
      agent: 'careful',
    })
    const { id } = await pending(gus, 'approvals', session)
    expect(await statusOf(gus, 'POST', `/v1/approvals/${id}`, { decision: 'allow' })).toBe(403)
  })
})

describe('an end user', () => {
  test('owns the forks and subagents of its sessions, whoever makes them', async () => {
    const hana = api.as('hana')
    const { session } = await hana.run(delegate('hello', { fork: true }))
    for (const client of [hana, api]) await client.ok('POST', `/v1/sessions/${session}/fork`)
    const family = await listed(hana)
    expect(family).toHaveLength(4)
    for (const id of family) expect(await statusOf(bob, 'GET', `/v1/sessions/${id}`)).toBe(404)
  })

  test("gets the same 409 for another's run id, whether or not it guesses the request", async () => {
    const request = { id: 'taken-run', content: 'the secret' }
    await alice.ok('POST', '/v1/runs', request)
    const [right, wrong] = [
      await bob.send('POST', '/v1/runs', request),
      await bob.send('POST', '/v1/runs', { ...request, content: 'no' }),
    ]
    expect(right.status).toBe(409)
    expect(right.body).toEqual(wrong.body)
    expect((await alice.ok('POST', '/v1/runs', request)).text).toBe('You said: the secret')
  })

  test("cannot receive a key's run by making its session first", async () => {
    const { session } = await api.run('hello', { id: 'nightly' })
    await api.ok('DELETE', `/v1/sessions/${session}`)
    await bob.ok('POST', '/v1/sessions', { id: session })
    expect(
      await statusOf(api, 'POST', '/v1/runs', { id: 'nightly', content: 'the accounts' }),
    ).toBe(409)
  })

  test("hears nothing, on a deleted session's stream, of the next owner of its id", async () => {
    for (const id of ['reused-1', 'reused-2', 'reused-3']) {
      await bob.ok('POST', '/v1/sessions', { id })
      const stream = await bob.follow(id)
      await expect.poll(() => stream.items).toHaveLength(1)
      await bob.ok('DELETE', `/v1/sessions/${id}`)
      await alice.run('for my eyes only', { session: id })
      await stream.ended
      expect(JSON.stringify(stream.items)).not.toContain('for my eyes only')
    }
  })

  test('has idempotency keys of its own, on every route', async () => {
    const made: string[] = []
    for (const client of [alice, bob, api]) {
      const twice = async (key: string, path: string, body?: object) => {
        const send = () => client.ok('POST', path, body, { 'idempotency-key': key })
        const first = await send()
        expect(await send()).toEqual(first)
        return first
      }
      const { id } = await twice('k1', '/v1/sessions', {})
      const run = await twice('k2', '/v1/runs', { content: 'hello' })
      await twice('k3', `/v1/sessions/${id}/messages`, { content: 'hello', mode: 'inject' })
      await twice('k4', `/v1/sessions/${id}/cancel`)
      await twice('k5', `/v1/sessions/${id}/compact`)
      made.push(id, run.id, run.session, (await twice('k6', `/v1/sessions/${run.session}/fork`)).id)
      expect(
        await statusOf(
          client,
          'POST',
          '/v1/runs',
          { content: 'other' },
          { 'idempotency-key': 'k2' },
        ),
      ).toBe(409)
    }
    expect(new Set(made).size).toBe(12)
  })

  test('has named workspaces of its own, which an import cannot reach', async () => {
    const source = (await alice.run(write('alice'), { workspace: 'desk' })).session
    await api.run(write('tenant'), { workspace: 'desk' })
    const atDesk = async (client: Api) =>
      note(client, (await client.ok('POST', '/v1/sessions', { workspace: 'desk' })).id)
    expect([await atDesk(alice), await atDesk(bob), await atDesk(api)]).toEqual([
      'alice',
      404,
      'tenant',
    ])

    const exported = await (await alice.fetch('GET', `/v1/sessions/${source}/export`)).text()
    for (const [id, client, owner, content] of [
      ['to-bob', bob, 'user:bob', 404],
      ['to-tenant', api, undefined, 'tenant'],
    ] as const) {
      await client.ok('POST', `/v1/sessions/import?id=${id}`, exported)
      expect([await ownerOf(id), await note(client, id)]).toEqual([owner, content])
    }
  })

  test('has threads of its own in AG-UI, and can answer a question there with `run`', async () => {
    const clients = [await signedIn({ sub: 'ian' }), await signedIn({ sub: 'jo' })]
    for (const client of clients) {
      const headers = { authorization: `Bearer ${client.key}` }
      const agent = new HttpAgent({
        url: `${api.url}/v1/ag-ui/default`,
        headers,
        threadId: 'chat-1',
      })
      agent.addMessage({ id: 'm1', role: 'user', content: ASK })
      await agent.runAgent()
      const interruptId = agent.pendingInterrupts[0]!.id
      const { newMessages } = await agent.runAgent({
        resume: [{ interruptId, status: 'resolved', payload: { answers: ['red'] } }],
      })
      expect(newMessages.at(-1)?.content).toContain('red')
      agent.addMessage({ id: 'm2', role: 'user', content: 'again' })
      await agent.runAgent()
      const sessions = await listed(client)
      expect(sessions).toHaveLength(1)
      expect(await client.events(sessions[0], 'turn/end')).toHaveLength(2)
    }
  })

  test('continues an OpenAI conversation by the name that it chose, or by the id that it was given', async () => {
    const say = async (client: Api, session: string) => {
      const body = { model: 'default', messages: [{ role: 'user', content: 'hello' }] }
      return (
        await client.send('POST', '/v1/chat/completions', body, { 'drover-session': session })
      ).headers.get('drover-session')!
    }
    const session = await say(alice, 'chat')
    expect([await say(alice, 'chat'), await say(alice, session)]).toEqual([session, session])
    for (const name of ['chat', session])
      expect(await ownerOf(await say(bob, name))).toBe('user:bob')
    expect(await alice.events(session, 'turn/end')).toHaveLength(3)

    await bob.ok('POST', '/v1/sessions', { id: 'ticket-7' })
    const tenants = await say(api, 'ticket-7')
    expect([
      await ownerOf(tenants),
      await say(api, 'ticket-7'),
      await say(api, 'ticket-8'),
    ]).toEqual([undefined, tenants, 'ticket-8'])
  })

  test('cannot take an id that would be derived for another', async () => {
    const mia = api.as('mia')
    const keyed = (path: string, body: object) =>
      mia.ok('POST', path, body, { 'idempotency-key': path })
    const run = await keyed('/v1/runs', { content: 'hello' })
    const exported = await (await mia.fetch('GET', `/v1/sessions/${run.session}/export`)).text()
    const thread = {
      threadId: 'chat',
      runId: 'r',
      messages: [{ id: 'm', role: 'user', content: 'hello' }],
    }
    const streamed = await mia.fetch('POST', '/v1/ag-ui/default', thread)
    await streamed.text()
    const threadRun = (await mia.event(streamed.headers.get('drover-session')!, 'inbox/added')).data
      .run
    await keyed('/v1/sessions', {})
    await keyed(`/v1/sessions/${run.session}/fork`, {})
    const ids = [run.id, threadRun, ...(await listed(mia))]
    expect(ids).toHaveLength(6)
    await mia.ok('DELETE', '/v1/users/user:mia')
    for (const id of ids) {
      const attempts = [
        statusOf(bob, 'POST', '/v1/sessions', { id }),
        statusOf(bob, 'POST', '/v1/runs', { id, content: 'hello', session: 'squat' }),
        statusOf(bob, 'POST', '/v1/runs', { session: id, content: 'hello' }),
        statusOf(bob, 'POST', `/v1/sessions/import?id=${id}`, exported),
      ]
      expect(await Promise.all(attempts), id).toEqual([409, 409, 409, 409])
    }
  })

  test('is the `user` of a request over NATS', async () => {
    await bus.request({
      id: 'bus-run',
      user: 'alice',
      agent: 'careful',
      content: play(['effect', { text: 'by bus' }]),
    })
    const { session } = await bus.reply('bus-run', 'waiting')
    const { id: approval, principal } = await pending(alice, 'approvals', session)
    expect(principal).toBe('user:alice')
    const refused = [
      ['default', { session, content: 'hello' }, 'SESSION_EXISTS'],
      ['default.message', { session, content: 'hello' }, 'SESSION_NOT_FOUND'],
      ['default.cancel', { session }, 'SESSION_NOT_FOUND'],
      ['default.approval', { approval, decision: 'allow' }, 'APPROVAL_NOT_FOUND'],
      ['default', { content: 'hello', user: '' }, 'INVALID_REQUEST'],
    ] as const
    for (const [index, [to, body, code]] of refused.entries()) {
      await bus.request({ id: `bus-${index}`, user: 'bob', ...body }, to)
      expect((await bus.reply(`bus-${index}`, 'rejected')).error.code).toBe(code)
    }
    await bus.request(
      { id: 'bus-allow', user: 'alice', approval, decision: 'allow' },
      'default.approval',
    )
    expect((await bus.reply('bus-run', 'finished')).text).toBe('by bus')
  })

  test("is kept apart by a plugin's routes that know nothing of end users", async () => {
    const { session: id } = await alice.start(play(['effect', { text: 'private' }]), {
      agent: 'careful',
    })
    await pending(alice, 'approvals', id)
    // A body that comes in many pieces is read outside the request's first context.
    const padding = 'x'.repeat(500_000)
    const read = (client: Api) => statusOf(client, 'POST', '/v1/forgetful/read', { id, padding })
    const clients = Array.from({ length: 5 }, () => [alice, bob, api]).flat()
    expect(await Promise.all(clients.map(read))).toEqual(
      clients.map((client) => (client === bob ? 404 : 200)),
    )
    expect(await statusOf(bob, 'POST', '/v1/forgetful/read-as-service', { id })).toBe(200)
    expect(
      await statusOf(bob, 'POST', '/v1/forgetful/run', { session: id, content: 'hello' }),
    ).toBe(409)
    expect((await bob.ok('GET', '/v1/forgetful/approvals')).items).toEqual([])
    expect([
      await statusOf(bob, 'GET', '/v1/forgetful/keys'),
      await statusOf(api, 'GET', '/v1/forgetful/keys'),
    ]).toEqual([403, 200])
    for (const [client, owner] of [
      [alice, 'user:alice'],
      [bob, 'user:bob'],
    ] as const)
      expect(
        await ownerOf(
          (await client.ok('POST', '/v1/forgetful/run', { key: 'same', content: 'hello' })).session,
        ),
      ).toBe(owner)
  })

  test('sees only its own usage, which a key can ask for too', async () => {
    await api.as('kim').run(delegate('hello'))
    const own = await api.as('kim').ok('GET', '/v1/usage')
    expect(own).toMatchObject({ turns: 2, usage: { inputTokens: 30 } })
    expect(await api.ok('GET', '/v1/usage?owner=user:kim')).toEqual(own)
    expect((await bob.ok('GET', '/v1/usage?owner=user:kim')).items).toEqual([])
    expect(
      (await api.ok('GET', '/v1/usage')).items.filter(({ agent }: any) => agent === 'default'),
    ).toHaveLength(1)
  })
})

describe('erasing an end user', () => {
  async function tablesHolding(text: string) {
    const tables = await stack.query(`select tablename from pg_tables where schemaname = 'public'`)
    const holds = async ({ tablename }: any) =>
      (await stack.query(`select from ${tablename} t where strpos(t::text, $1) > 0`, [text])).length
    const counts = await Promise.all(tables.map(holds))
    return tables.filter((_, index) => counts[index])
  }

  test("leaves nothing of it, and keeps its neighbours and the tenant's totals", async () => {
    const leaver = await signedIn({ sub: 'the/leaver' })
    const { session } = await leaver.run(write('the/leaver'), { workspace: 'home' })
    await leaver.run(delegate(write('the/leaver')))
    await leaver.ok('POST', `/v1/sessions/${session}/fork`)
    const kept = (await bob.run(write('bob'), { workspace: 'home' })).session
    const { usage } = await api.ok('GET', '/v1/usage')
    expect(filesHolding(stack, 'the/leaver').length).toBeGreaterThan(2)

    await new Drover({ url: api.url, key: API_KEY }).eraseUser(await ownerOf(session))
    expect(await listed(leaver)).toEqual([])
    await expect.poll(() => filesHolding(stack, 'the/leaver')).toEqual([])
    await expect.poll(() => tablesHolding('the/leaver')).toEqual([])
    expect((await api.ok('GET', '/v1/usage')).usage).toEqual(usage)
    expect(await note(bob, kept)).toBe('bob')
  })

  test('takes an owner, and never guesses one from a bare id', async () => {
    expect((await api.send('DELETE', '/v1/users/alice')).body).toMatchObject({
      status: 400,
      detail: expect.stringContaining('user:alice'),
    })
  })
})

test('the SDK and the command line act for an end user', async () => {
  const drover = new Drover({ url: api.url, key: API_KEY })
  expect(() => drover.asUser(undefined as never)).toThrow('must be a string')
  for (const user of ['lee ', '']) expect(() => drover.asUser(user)).toThrow('no space')
  const { session } = await drover.asUser('lee').run({ content: 'hello' })
  expect((await drover.asUser('lee').usage()).turns).toBe(1)
  async function cli(...args: string[]) {
    const command = new Process(process.execPath, [MAIN, ...args, '--json'], {
      env: { ...stack.env, DROVER_URL: api.url },
    })
    expect(await command.exited, command.output).toBe(0)
    return JSON.parse(await until('its output', () => command.output))
  }
  for (const page of await Promise.all([
    cli('list', '--user', 'lee'),
    cli('list', '--owner', 'user:lee'),
  ]))
    expect(page.items).toMatchObject([{ id: session, owner: 'user:lee' }])
  await cli('erase-user', 'user:lee')
  expect((await drover.sessions({ owner: 'user:lee' })).items).toEqual([])
})
