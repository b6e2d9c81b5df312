import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { SCOPES } from '@drover/contracts/http'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { type Issuer, startIssuer } from '../fixture/issuer.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const LIST_ROUTES = `
import { writeFileSync } from 'node:fs'
export const service = 'api'
export const inject = ['http']
export function apply(ctx) {
  const list = () => ctx.http.routes.flatMap(({ method, url, config }) => [method].flat().map((method) => ({ method, url, ...config })))
  ctx.on('service/start', async () => {
    await ctx.http.app.ready()
    writeFileSync('routes.json', JSON.stringify(list()))
  })
}`

/** Everything of the owner's has this word in its id or its content. */
const SECRET = 'classified'
const SESSION = `${SECRET}-1`

interface Expectation {
  /** What another end user of the same tenant gets. */
  neighbour: number
  /** What a key of another tenant gets, if that differs. */
  foreigner?: number
  /** What the owner gets, if that is not a success. */
  owner?: number
  body?: unknown
}

const HIDDEN = { neighbour: 404 }
const LISTED_WITHOUT = { neighbour: 200 }
const TENANTS_OWN = { neighbour: 403, foreigner: 404, owner: 403 }
const hello = [{ id: 'm', role: 'user', content: 'hello' }]

/** Every route of the OpenAPI document. A new route fails the test until it has a line here. The owner sends them in this order. */
const ROUTES: Record<string, Expectation> = {
  'GET /v1/sessions': LISTED_WITHOUT,
  'GET /v1/approvals': LISTED_WITHOUT,
  'GET /v1/questions': LISTED_WITHOUT,
  'GET /v1/inbox': LISTED_WITHOUT,
  'GET /v1/inbox/count': LISTED_WITHOUT,
  'GET /v1/inbox/decisions': LISTED_WITHOUT,
  'GET /v1/inbox/{id}': HIDDEN,
  'GET /v1/calls': LISTED_WITHOUT,
  'GET /v1/usage': LISTED_WITHOUT,
  'GET /v1/credentials': LISTED_WITHOUT,
  'GET /v1/memories': LISTED_WITHOUT,
  'GET /v1/caps': LISTED_WITHOUT,
  'GET /v1/reruns': LISTED_WITHOUT,
  'GET /v1/me': LISTED_WITHOUT,
  // It is only a stream. The console's tests check what it tells an end user.
  'GET /v1/changes': { neighbour: 400, owner: 400 },
  'GET /v1/agents': LISTED_WITHOUT,
  'GET /v1/models': LISTED_WITHOUT,
  'GET /v1/renderers': LISTED_WITHOUT,
  'GET /v1/models/{model}': { neighbour: 200, foreigner: 404 },

  'GET /v1/sessions/{id}': HIDDEN,
  'GET /v1/sessions/{id}/blobs/{blob}': HIDDEN,
  'GET /v1/sessions/{id}/events': HIDDEN,
  'GET /v1/sessions/{id}/export': HIDDEN,
  'GET /v1/sessions/{id}/files': HIDDEN,
  'GET /v1/sessions/{id}/files/{path}': HIDDEN,
  'GET /v1/sessions/{id}/projections/{name}': HIDDEN,
  'GET /v1/sessions/{id}/requests/{seq}': HIDDEN,
  'GET /v1/sessions/{id}/turns/{turn}/diff': HIDDEN,
  'GET /v1/sessions/{id}/usage': HIDDEN,
  'GET /v1/runs/{id}': HIDDEN,
  'PUT /v1/sessions/{id}/files/{path}': { ...HIDDEN, body: 'overwritten' },
  'DELETE /v1/sessions/{id}/files/{path}': HIDDEN,
  'PATCH /v1/sessions/{id}': { ...HIDDEN, body: { title: 'renamed' } },
  'POST /v1/sessions/{id}/fork': HIDDEN,
  'POST /v1/sessions/{id}/reruns': HIDDEN,
  'GET /v1/reruns/{id}': HIDDEN,
  'POST /v1/reruns/{id}/turns/{turn}/commands': { ...HIDDEN, body: { command: 'true' } },
  'POST /v1/reruns/{id}/cancel': HIDDEN,
  'POST /v1/sessions/{id}/messages': { ...HIDDEN, body: { content: 'hello', mode: 'inject' } },
  'POST /v1/sessions/{id}/cancel': HIDDEN,
  'POST /v1/sessions/{id}/compact': HIDDEN,
  'POST /v1/approvals/{id}': { ...HIDDEN, body: { decision: 'deny' } },
  'POST /v1/questions/{id}': { ...HIDDEN, body: { answers: ['no'] } },
  'POST /v1/calls/{id}': { ...HIDDEN, body: { output: 'no' } },
  'GET /v1/responses/{id}': HIDDEN,
  'POST /v1/responses/{id}/cancel': HIDDEN,
  'GET /v1/ai-sdk/{agent}/{chat}/stream': { neighbour: 204, foreigner: 404 },
  'POST /v1/ai-sdk/{agent}/{chat}/stop': { neighbour: 204, foreigner: 404 },
  'POST /v1/ai-sdk/{agent}': {
    neighbour: 200,
    foreigner: 404,
    body: { id: 'chat', messages: [{ role: 'user', parts: [{ type: 'text', text: 'hello' }] }] },
  },
  'POST /v1/responses': { neighbour: 200, foreigner: 404, body: { model: 'careful', input: 'hi' } },
  'POST /v1/ag-ui/{agent}': {
    neighbour: 200,
    foreigner: 404,
    body: { threadId: SESSION, runId: 'ui', messages: hello },
  },
  'DELETE /v1/sessions/{id}': HIDDEN,
  'GET /v1/memories/{id}': HIDDEN,
  'DELETE /v1/memories/{id}': HIDDEN,

  'GET /v1/agents/{name}/versions': TENANTS_OWN,
  'GET /v1/agents/{name}/changes': TENANTS_OWN,
  'PUT /v1/agents/{name}/traffic': { ...TENANTS_OWN, body: { weights: { 1: 1 } } },
  'DELETE /v1/agents/{name}': TENANTS_OWN,
  'PUT /v1/agents/{name}': { ...TENANTS_OWN, foreigner: 200, body: { extends: 'default' } },

  'GET /v1/fleet': { neighbour: 403, owner: 403 },
  'GET /v1/caps/{id}': { neighbour: 404, owner: 404 },
  'PUT /v1/caps/{id}': {
    neighbour: 403,
    foreigner: 200,
    owner: 403,
    body: { period: 'day', tokens: 1e9 },
  },
  'DELETE /v1/caps/{id}': { neighbour: 403, foreigner: 204, owner: 403 },
  'GET /v1/keys': { neighbour: 403, foreigner: 200, owner: 403 },
  'POST /v1/keys': { neighbour: 403, owner: 403, body: { name: 'spare', tenant: 'acme' } },
  'DELETE /v1/keys/{id}': { neighbour: 403, foreigner: 404, owner: 403 },

  'PUT /v1/credentials/{name}': { neighbour: 200, body: { secret: 'a-secret-of-my-own' } },
  'DELETE /v1/credentials/{name}': { neighbour: 204 },
  'POST /v1/credentials/reencrypt': { neighbour: 403, owner: 403 },

  'GET /v1/schedules': LISTED_WITHOUT,
  'POST /v1/schedules/preview': { neighbour: 200, body: { everySeconds: 60 } },
  'GET /v1/schedules/{id}': HIDDEN,
  'GET /v1/schedules/{id}/runs': HIDDEN,
  'POST /v1/schedules/{id}/pause': HIDDEN,
  'POST /v1/schedules/{id}/resume': HIDDEN,
  'DELETE /v1/schedules/{id}': HIDDEN,
  'PUT /v1/schedules/{id}': {
    neighbour: 409,
    foreigner: 200,
    body: { at: '2999-01-01T00:00:00Z', run: { content: 'hello' } },
  },

  'POST /v1/sessions': { neighbour: 409, foreigner: 201, body: { id: SESSION } },
  'POST /v1/sessions/import': { neighbour: 409, owner: 409 },
  'POST /v1/runs': { neighbour: 409, foreigner: 200, body: { content: 'hello', session: SESSION } },
  'POST /v1/chat/completions': {
    neighbour: 200,
    foreigner: 404,
    body: { model: 'careful', messages: hello },
  },
  'DELETE /v1/users/{owner}': { neighbour: 404, foreigner: 204 },
}

let stack: Stack
let issuers: Issuer[]
let key: Api
let owner: Api
let routes: {
  name: string
  method: string
  send(api: Api, query?: string): Promise<{ status: number; text: string }>
}[]

const makeKey = (tenant: string, scopes: readonly string[] = SCOPES, name = 'app') =>
  stack.api.ok('POST', '/v1/keys', { name, tenant, scopes })
const clientOf = async (...args: Parameters<typeof makeKey>) =>
  new Api(stack.api.url, (await makeKey(...args)).key)
const signedIn = async (issuer: Issuer | undefined, sub: string) =>
  new Api(stack.api.url, await issuer!.token({ sub }))

beforeAll(async () => {
  issuers = [await startIssuer(), await startIssuer()]
  const agent = {
    id: 'careful',
    name: 'drover-harness/agent',
    config: { tenants: ['acme'], tools: { add: ['memory'], ask: ['effect'] } },
  }
  stack = await startStack({
    env: { DROVER_CREDENTIALS_KEY: 'k'.repeat(32) },
    files: { 'routes.mjs': LIST_ROUTES },
    patch: [
      TEST_TOOLS,
      { insert: [agent, { id: 'list-routes', name: './routes.mjs' }] },
      {
        id: 'oidc',
        config: {
          issuers: issuers.map(({ config }) => ({ ...config, tenant: 'acme', scopes: SCOPES })),
        },
      },
    ],
  })
  key = await clientOf('acme')
  owner = await signedIn(issuers[0], 'alice')

  await owner.ok('PUT', `/v1/credentials/${SECRET}`, { secret: SECRET })
  const mine = { agent: 'careful', metadata: { note: SECRET } }
  const image = {
    type: 'image',
    mediaType: 'image/png',
    data: Buffer.from(SECRET).toString('base64'),
  }
  const write = { type: 'text', text: play(['write', { file_path: SECRET, content: SECRET }]) }
  await owner.run([write, image], {
    ...mine,
    id: `${SECRET}-run`,
    session: SESSION,
    workspace: 'shared',
  })
  await owner.start(play(['effect', { text: SECRET }]), { ...mine, session: `${SECRET}-2` })
  await owner.start(play(['ask_user_question', { questions: [{ question: SECRET }] }]), {
    ...mine,
    session: `${SECRET}-3`,
  })
  await owner.run(play(['locate', { who: SECRET }]), {
    ...mine,
    session: `${SECRET}-4`,
    tools: [{ name: 'locate' }],
  })
  await owner.run(play(['memory', { action: 'write', name: SECRET, text: SECRET }]), mine)
  await owner.ok('PUT', `/v1/schedules/${SECRET}`, {
    at: '2999-01-01T00:00:00Z',
    run: { content: SECRET },
  })
  const pending = (what: string) =>
    until(what, async () => (await owner.ok('GET', `/v1/${what}`)).items[0]?.id)
  const ids = {
    sessions: SESSION,
    schedules: SECRET,
    runs: `${SECRET}-run`,
    approvals: await pending('approvals'),
    inbox: await pending('inbox'),
    questions: await pending('questions'),
    memories: await pending('memories'),
    calls: await pending('calls'),
    reruns: (await owner.ok('POST', `/v1/sessions/${SESSION}/reruns`)).id,
    responses: (await owner.ok('POST', '/v1/responses', { model: 'careful', input: SECRET })).id,
    keys: (await makeKey('acme', ['read'], SECRET)).id,
  }
  await until(
    'the rerun',
    async () => (await owner.ok('GET', `/v1/reruns/${ids.reruns}`)).status === 'finished',
  )
  const params = {
    seq: (await owner.event(SESSION, 'assistant/message')).seq,
    blob: (await owner.event(SESSION, 'inbox/added')).data.content[1].blob,
    owner: encodeURIComponent((await owner.ok('GET', '/v1/me')).owner),
    turn: 1,
    name: 'todos',
    model: 'careful',
    agent: 'careful',
    chat: `${SECRET}-2`,
    path: SECRET,
  }
  await key.ok('PUT', `/v1/agents/${params.name}`, { extends: 'default', prompt: SECRET })
  const exported = JSON.stringify({
    ...(await owner.events(SESSION))[0],
    data: { agent: 'default', workspace: { kind: 'own' } },
  })
  routes = Object.entries(ROUTES).map(([name, { body }]) => {
    const [method, url] = name.split(' ') as [string, string]
    const path = url.replace(/\{(\w+)\}/g, (_, param) =>
      param === 'id' ? ids[url.split('/')[2]!] : params[param],
    )
    async function send(api: Api, query = '') {
      const response = await api.fetch(
        method,
        path + query,
        url.endsWith('/import') ? exported : body,
      )
      return { status: response.status, text: await response.text() }
    }
    return { name, method, send }
  })
})
afterAll(async () => {
  for (const issuer of issuers) issuer.stop()
  await stack?.stop()
})

async function holdings() {
  const sessions = `select uid from sessions where tenant = 'acme' and id like '${SECRET}%'`
  const tables = ['events', 'receipts', 'blobs'].map(
    (table) => `${table} t where session in (${sessions})`,
  )
  const agents = `stored_agent_changes t where tenant = 'acme'`
  const rows = [...tables, agents, `api_keys t where name = '${SECRET}'`].map((from) =>
    stack.query(`select t::text from ${from} order by 1`),
  )
  return [
    await Promise.all(rows),
    await (await owner.fetch('GET', `/v1/sessions/${SESSION}/files/${SECRET}`)).text(),
  ]
}

const served = (): any[] => JSON.parse(readFileSync(join(stack.dir, 'routes.json'), 'utf8'))

test('every route that takes a credential is in the OpenAPI document, and is known to this test', async () => {
  const { paths } = await stack.api.ok('GET', '/openapi.json')
  const documented = Object.entries<object>(paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
  )
  expect(documented.toSorted()).toEqual(Object.keys(ROUTES).toSorted())
  expect(
    served().filter(({ url, scope }) => url.startsWith('/v1') === (scope === 'public')),
  ).toEqual([])
  expect(
    served().filter(({ method, scope }) => scope !== 'public' && method !== 'HEAD'),
  ).toHaveLength(documented.length)
})

test('every route refuses an unknown key, a key without its scope, and an unknown query parameter', async () => {
  const others = (scope: string) => SCOPES.filter((other) => other !== scope)
  const lacking = new Map(
    await Promise.all(
      SCOPES.map(async (scope) => [scope, await clientOf('acme', others(scope))] as const),
    ),
  )
  const shape = (route: string) => route.replace(/\{\w+\}|:\w+|\*/g, '_')
  for (const { name, method, send } of routes) {
    const { scope = method === 'GET' ? 'read' : 'run' } = served().find(
      (route) => shape(`${route.method} ${route.url}`) === shape(name),
    )
    expect((await send(new Api(key.url, `drover_${'0'.repeat(64)}`))).status, name).toBe(401)
    expect((await send(lacking.get(scope)!)).status, name).toBe(403)
    expect(await send(key, '?sesion=x'), name).toMatchObject({
      status: 400,
      text: expect.stringContaining('sesion'),
    })
  }
})

test.for([
  ['an end user of the same name, by header', 'neighbour', async () => key.as('alice')],
  [
    "an end user whose id is the owner's",
    'neighbour',
    async () => key.as((await owner.ok('GET', '/v1/me')).owner),
  ],
  ['another subject of the same issuer', 'neighbour', () => signedIn(issuers[0], 'bob')],
  ['the same subject of another issuer', 'neighbour', () => signedIn(issuers[1], 'alice')],
  ['another tenant', 'foreigner', () => clientOf('globex')],
] as const)('on every route, %s sees and changes nothing', async ([, kind, signIn]) => {
  const [stranger, before] = await Promise.all([signIn(), holdings()])
  for (const { name, method, send } of routes) {
    const expected = ROUTES[name]!
    const { status, text } = await send(stranger)
    expect(status, `${name}: ${text}`).toBe(expected[kind] ?? expected.neighbour)
    if (method === 'GET' && status === 200)
      expect(text, name).not.toMatch(/classified|inputTokens":[1-9]/)
  }
  const stream = await stranger.follow(`${SECRET}-2`)
  expect(stream.response.status).toBe(404)
  for (const list of ['approvals', 'questions'])
    expect((await stranger.send('GET', `/v1/${list}?session=${SECRET}-2`)).status).toBe(404)
  expect(await holdings()).toEqual(before)
})

test('the same requests work for the owner, so none was refused for a fault of its own', async () => {
  for (const { name, send } of routes) {
    await until(
      'the session to rest',
      async () => (await owner.send('GET', `/v1/sessions/${SESSION}`)).body.state !== 'running',
    )
    const { status, text } = await send(owner)
    if (ROUTES[name]!.owner) expect(status, `${name}: ${text}`).toBe(ROUTES[name]!.owner)
    else expect(status, `${name}: ${text}`).toBeLessThan(300)
    if (/^GET \/v1\/(sessions|approvals|questions|usage)$/.test(name))
      expect(text, name).toMatch(/classified|inputTokens":[1-9]/)
  }
})
