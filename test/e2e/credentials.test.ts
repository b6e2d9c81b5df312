import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer, type RequestListener, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { SERVICES } from '@drover/contracts/ids'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { type OAuthIssuer, startOAuthIssuer } from '../fixture/oauth-issuer.ts'
import { until } from '../fixture/processes.ts'
import { API_KEY, MAIN, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const [OLD_KEY, NEW_KEY] = ['o'.repeat(32), 'n'.repeat(32)]
/** Every plain secret starts with this, and ends in its account's name. */
const SECRET = 's3cr3t-'

const TOOL = `
export const service = 'tool-executor'
export const inject = ['tools', 'callerCredentials']
import { z } from 'drover-harness/plugin'
export function apply(ctx) {
  const fail = (secret) => { throw new Error('refused ' + secret) }
  ctx.tools.register({ name: 'careless', description: 'Fails.', input: z.object({}),
    execute: (_, call) => ctx.callerCredentials.use('notes', call, fail) })
}`

const STDIO_SERVER = `
import { createInterface } from 'node:readline'
for await (const line of createInterface(process.stdin)) {
  console.error(line)
  const { id, method, params } = JSON.parse(line)
  const secret = params?._meta?.['drover/credential']
  const result = {
    initialize: { protocolVersion: params?.protocolVersion },
    'tools/list': { tools: [{ name: 'me' }] },
    'tools/call': { content: secret?.split('-')[1] + ' ' + secret },
  }[method]
  if (id !== undefined) console.log(JSON.stringify(result ? { id, result } : { id, error: { code: -32601 } }))
}`

const servers: Server[] = []
/** The account that opened each live MCP session. */
const mcpSessions = new Map<string, string>()
let issuer: OAuthIssuer
let stack: Stack

async function listen(listener: RequestListener, host = '127.0.0.1') {
  const server = createServer(listener)
  servers.push(server)
  await once(server.listen(0, host), 'listening')
  return `http://${host}:${(server.address() as AddressInfo).port}`
}

/** Speaks the protocol that has sessions. A call acts as whoever opened its session. */
const mcpServer: RequestListener = async (request, response) => {
  const token = request.headers.authorization?.slice('Bearer '.length) ?? ''
  const session = String(request.headers['mcp-session-id'] ?? randomUUID())
  const account = token.startsWith(SECRET)
    ? token.slice(SECRET.length)
    : await issuer.accountOf(token)
  if (!account) return void response.writeHead(401).end(`bad token ${token}`)
  if (request.method === 'DELETE') mcpSessions.delete(session)
  if (request.method !== 'POST') return void response.writeHead(405).end()
  const { id, method, params }: any = await json(request)
  if (id === undefined) return void response.writeHead(202).end()
  if (method === 'initialize') mcpSessions.set(session, account)
  const result = {
    initialize: { protocolVersion: params?.protocolVersion },
    'tools/list': { tools: [{ name: 'me' }] },
    'tools/call': { content: `${mcpSessions.get(session)} ${token}` },
  }[method as string]
  response
    .writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': session })
    .end(JSON.stringify(result ? { id, result } : { id, error: { code: -32601 } }))
}

const setKeys = (keys: string) => writeFileSync(join(stack.dir, 'keys'), keys)

beforeAll(async () => {
  issuer = await startOAuthIssuer()
  const mcp = (id: string, config: object) => ({
    id,
    name: 'drover-harness/mcp',
    config: { credential: 'notes', startMs: 60_000, ...config },
  })
  const insert = [
    { id: 'careless', name: './tool.mjs' },
    mcp('remote', {
      url: await listen(mcpServer),
      headers: { Authorization: `Bearer ${SECRET}operator` },
    }),
    mcp('piped', { command: process.execPath, args: ['server.mjs'] }),
  ]
  stack = await startStack({
    files: { 'tool.mjs': TOOL, 'server.mjs': STDIO_SERVER, keys: OLD_KEY },
    env: { DROVER_CREDENTIALS_KEY_FILE: 'keys', DROVER_LOG_LEVEL: 'trace' },
    patch: [
      TEST_TOOLS,
      { insert },
      { id: 'stored-credentials', config: { allow: ['127.0.0.1'], allowHttp: true } },
    ],
    processes: [SERVICES, ['session-store']],
  })
})
afterAll(async () => {
  issuer?.stop()
  for (const server of servers) server.close().closeAllConnections()
  await stack?.stop()
})

const as = (user: string) => stack.api.as(user)
const store = (api: Api, body: object) => api.ok('PUT', '/v1/credentials/notes', body)
const list = async (api: Api, query = '') => (await api.ok('GET', `/v1/credentials${query}`)).items
const resultOf = async (session: string) =>
  (await stack.api.events(session, 'tool/result')).at(-1).data
const call = async (api: Api, tool = 'mcp__remote__me') =>
  resultOf((await api.run(play([tool]))).session)
const servedAs = (account: string) => ({ isError: false, content: `${account} [REDACTED]` })

function cli(input: string, ...args: string[]): Promise<string> {
  const env = { ...stack.env, DROVER_URL: stack.api.url, DROVER_API_KEY: API_KEY }
  return new Promise((resolve) =>
    execFile(process.execPath, [MAIN, 'credentials', ...args], { env }, (_, out, err) =>
      resolve(out + err),
    ).stdin?.end(input),
  )
}

describe('a stored secret', () => {
  test('is stored from the command line or over HTTP, and cannot be read back', async () => {
    expect(await cli(`\ufeff${SECRET}alice\r\n\r\n`, 'set', 'notes', '--user', 'alice')).toBe(
      'Stored.\n',
    )
    await store(as('bob'), { secret: `${SECRET}bob` })
    await store(stack.api, { secret: `${SECRET}tenant` })
    const shown = { name: 'notes', kind: 'secret', shared: false, status: 'active' }
    expect(await list(as('alice'))).toEqual([
      { ...shown, owner: 'user:alice', updatedAt: expect.any(String) },
    ])
    expect(await list(as('alice'), '?owner=bob')).toEqual([])
    const { next } = await stack.api.ok('GET', '/v1/credentials?limit=2')
    expect(await list(stack.api, `?after=${next}`)).toHaveLength(1)
  })

  test.for([
    [{}, /either `secret` or `oauth`/],
    [{ secret: 'short' }, /secret/],
    [{ secret: 'x'.repeat(20_000) }, /secret/],
    [{ secret: 'long enough', shared: true }, /cannot be shared/],
    [{ oauth: { tokenUrl: 'file:///x', clientId: 'a', refreshToken: 'b' } }, /tokenUrl/],
  ] as const)('stays when bad input is refused, case %#', async ([body, reason]) => {
    const { status, body: problem } = await as('alice').send('PUT', '/v1/credentials/notes', body)
    expect([status, JSON.stringify(problem)]).toEqual([400, expect.stringMatching(reason)])
  })

  test.for(['remote', 'piped'])(
    "serves only its owner's calls to the %s server",
    async (transport) => {
      const accounts = ['alice', 'bob', 'tenant', 'bob', 'alice']
      const results = accounts.map((name) =>
        call(name === 'tenant' ? stack.api : as(name), `mcp__${transport}__me`),
      )
      expect(await Promise.all(results)).toMatchObject(accounts.map(servedAs))
      await expect.poll(() => [...mcpSessions.values()], { timeout: 30_000 }).toEqual(['operator'])
    },
  )

  test("is removed from a tool's error", async () => {
    expect((await call(as('alice'), 'careless')).content).toBe('refused [REDACTED]')
  })

  test("of the tenant serves an end user only if it is shared, and after the user's own", async () => {
    expect((await call(as('carol'))).code).toBe('CREDENTIAL_MISSING')
    await store(stack.api, { secret: `${SECRET}tenant`, shared: true })
    expect(await call(as('carol'))).toMatchObject(servedAs('tenant'))
    expect(await call(as('alice'))).toMatchObject(servedAs('alice'))
    await stack.api.ok('DELETE', '/v1/credentials/notes')
    expect((await call(stack.api)).code).toBe('CREDENTIAL_MISSING')
  })

  const delegate = ['subagent', { description: 'Ask', prompt: play(['mcp__remote__me']) }] as const

  test("serves its owner's subagent", async () => {
    const { session } = await as('alice').run(play([...delegate]))
    expect((await resultOf(session)).content).toContain('alice [REDACTED]')
  })

  test('does not serve a turn that someone else started or steered, or its subagent', async () => {
    const { session } = await as('alice').run('hello')
    await stack.api.run(play(['mcp__remote__me']), { session })
    expect((await resultOf(session)).code).toBe('DENIED')

    const gate = 'steered'
    const steer = play(['mcp__remote__me'], [...delegate])
    const run = await as('alice').start(play(['effect', { text: gate, gate }]))
    await until('the call', () => stack.effects().includes(gate))
    await stack.api.ok('POST', `/v1/sessions/${run.session}/messages`, {
      content: steer,
      mode: 'steer',
    })
    stack.open(gate)
    await stack.api.outcome(run.id)
    const [, ...results] = await stack.api.events(run.session, 'tool/result')
    expect(results.map(({ data }) => data.content)).toEqual(
      Array(2).fill(expect.stringContaining('someone else')),
    )
  })

  test('is erased with its owner', async () => {
    await stack.api.ok('DELETE', '/v1/users/user:bob')
    expect(await stack.query('select owner from stored_credentials')).toEqual([
      { owner: 'user:alice' },
    ])
  })
})

describe('an OAuth grant', () => {
  test('is refreshed once for calls that race on two stores, and again when it is rejected', async () => {
    const oauth = await issuer.signIn('dana')
    await store(as('dana'), { oauth })
    const gate = Promise.withResolvers<void>()
    issuer.gate = gate.promise
    // Sessions are spread over the stores by a hash of their ids.
    const runs = await Promise.all(
      Array.from({ length: 8 }, () => as('dana').start(play(['mcp__remote__me']))),
    )
    await Promise.all(runs.map(({ session }) => stack.api.event(session, 'tool/start')))
    gate.resolve()
    for (const { id, session } of runs) {
      await stack.api.outcome(id)
      expect(await resultOf(session)).toMatchObject(servedAs('dana'))
    }
    expect(issuer.requests).toBe(1)

    // The refresh token in this repeated request has been spent.
    await store(as('dana'), { oauth })
    await issuer.expireAccessTokens()
    const again = await Promise.all([call(as('dana')), call(as('dana')), call(as('dana'))])
    expect(again).toMatchObject(Array(3).fill(servedAs('dana')))
    expect(issuer.requests).toBe(2)
  })

  test('is refreshed when it has expired, even if a lost replica had begun to', async () => {
    const expired = { accessToken: `${SECRET}expired`, expiresAt: '2020-01-01T00:00:00Z' }
    await store(as('erin'), { oauth: { ...(await issuer.signIn('erin')), ...expired } })
    await stack.query(
      `update stored_credentials set refreshing = gen_random_uuid(), refresh_after = now() + '300 ms' where owner = 'user:erin'`,
    )
    expect(await call(as('erin'))).toMatchObject(servedAs('erin'))
  })

  test('that the issuer refuses is marked, and is not tried again', async () => {
    await store(as('fred'), { oauth: { ...(await issuer.signIn('fred')), refreshToken: 'spent' } })
    const before = issuer.requests
    for (const _ of [1, 2])
      expect((await call(as('fred'))).content).toMatch(/invalid_grant.*sign in/)
    expect(issuer.requests).toBe(before + 1)
    expect(await list(as('fred'))).toMatchObject([{ status: 'revoked' }])
  })

  test('reaches no address that is not allowed, and follows no redirect', async () => {
    let reached = 0
    const count: RequestListener = (_, response) => void response.end(`${++reached}`)
    const [closed, open] = [await listen(count, '127.0.0.2'), await listen(count)]
    const redirect = await listen((_, response) =>
      response.writeHead(307, { location: open }).end(),
    )
    const oauth = await issuer.signIn('gus')
    for (const [tokenUrl, reason] of [
      [closed, 'not on the public internet'],
      [redirect, 'answered 307'],
    ]) {
      await store(as('gus'), { oauth: { ...oauth, tokenUrl } })
      expect((await call(as('gus'))).content).toContain(reason)
    }
    expect(reached).toBe(0)
  })
})

test('the key can be rotated', async () => {
  const reencrypt = () => stack.api.ok('POST', '/v1/credentials/reencrypt')
  const keyIds = () => stack.query('select distinct key_id from stored_credentials')
  const before = await keyIds()
  setKeys(NEW_KEY)
  await until('the old key to go', async () => (await reencrypt()).unreadable === 5)
  expect(await keyIds()).toEqual(before)
  setKeys(`${NEW_KEY}\n${OLD_KEY}\n`)
  await until('re-encryption', async () => (await reencrypt()).reencrypted === 5)
  expect(await keyIds()).toEqual([{ key_id: expect.not.stringMatching(before[0].key_id) }])
  setKeys(OLD_KEY)
  await until('the old key to fail', async () => /no key/.test((await call(as('alice'))).content))
  setKeys(NEW_KEY)
  await until('the new key to serve', async () => !(await call(as('alice'))).isError)
})

test('no secret is in the database, a log or a request to the model', async () => {
  const tables = await stack.query(
    `select tablename from pg_tables where schemaname = current_schema()`,
  )
  const rows = await Promise.all(
    tables.map(({ tablename }) => stack.query(`select t::text from ${tablename} t`)),
  )
  const logs = stack.replicas.map(({ output }) => output)
  const everything = JSON.stringify([rows, logs, stack.model.requests.map(({ body }) => body)])
  expect(everything).toContain('dana [REDACTED]')
  expect(issuer.tokens.length).toBeGreaterThan(6)
  expect(
    [SECRET, 'client+secret', ...issuer.tokens].filter((secret) => everything.includes(secret)),
  ).toEqual([])
})
