import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer, type RequestListener, request, type Server } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buffer, json } from 'node:stream/consumers'
import { dial } from '@drover/kernel/network/dial'
import { pino } from 'pino'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { openObjectStore } from '../../libs/workspace/src/objects/open.ts'
import { proxy as proxyChecks } from '../../services/cli/src/doctor/proxy.ts'
import { Api } from '../fixture/api.ts'
import { type Issuer, startIssuer } from '../fixture/issuer.ts'
import { play } from '../fixture/model.ts'
import { freePort } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'
import { startTinyproxy, type Tinyproxy } from '../fixture/tinyproxy.ts'

const dir = mkdtempSync(join(tmpdir(), 'drover-proxy-test-'))
const [certificate, key] = [join(dir, 'cert.pem'), join(dir, 'key.pem')]
const objects = new Map<string, Buffer>()
/** The first part of each path that was asked for through the proxy, and without it. */
const [served, bypassed] = [new Set<string>(), new Set<string>()]
const servers: Server[] = []
let proxy: Tinyproxy
let issuer: Issuer
let stack: Stack
let secure: string
let plain: string

/** Every outside service. Like a firewall, it admits only the proxy. */
const outside: RequestListener = async (incoming, response) => {
  const { method, headers, url = '', socket } = incoming
  const { pathname, searchParams } = new URL(url, 'http://outside')
  const [, service = ''] = pathname.split('/')
  const isProxied = socket.remoteAddress === proxy.source
  ;(isProxied ? served : bypassed).add(service)
  if (!isProxied) return void response.writeHead(403).end('not through the proxy')
  const reply = (body: object) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(body))
  const forward = (to: string) =>
    incoming.pipe(
      request(to, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      ),
    )
  if (service === 'model') return void forward(stack.model.url + url.slice('/model'.length))
  if (service === 'keys') return void forward(issuer.url + url)
  if (service === 'token') return void reply({ access_token: 'fresh-token', token_type: 'Bearer' })
  if (service === 'mcp') {
    if (method !== 'POST') return void response.writeHead(405).end()
    const { id, method: name, params }: any = await json(incoming)
    const result = {
      initialize: { protocolVersion: params?.protocolVersion },
      'tools/list': { tools: [{ name: 'hello' }] },
      'tools/call': { content: `fresh: ${headers.authorization === 'Bearer fresh-token'}` },
    }[name as string]
    if (id === undefined) return void response.writeHead(202).end()
    return void reply(result ? { id, result } : { id, error: { code: -32601 } })
  }
  const body = await buffer(incoming)
  if (service !== 'bucket')
    return void response.setHeader('content-type', 'text/plain').end(service)
  if (method === 'PUT' && !headers.expect) objects.set(pathname, body)
  if (searchParams.has('list-type')) return void response.end('<ListBucketResult/>')
  if (method !== 'GET' || objects.has(pathname))
    return void response.end(method === 'GET' ? objects.get(pathname) : undefined)
  response.writeHead(404).end('<Error><Code>NoSuchKey</Code></Error>')
}

async function listen(server: Server): Promise<string> {
  servers.push(server)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `localhost:${(server.address() as AddressInfo).port}`
}

const STDIO_SERVER = `
import { createInterface } from 'node:readline'
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { protocolVersion: params?.protocolVersion },
    'tools/list': { tools: [{ name: 'get' }] },
    'tools/call': method === 'tools/call' && { content: await (await fetch(process.argv[2])).text() },
  }[method]
  if (id !== undefined) console.log(JSON.stringify(result ? { id, result } : { id, error: { code: -32601 } }))
}`

const PLUGIN = `
import { z } from 'drover-harness/plugin'
export const service = 'tool-executor'
export const inject = ['tools']
export function apply(ctx) {
  const post = { method: 'POST', body: 'abc', headers: { 'content-length': '3' } }
  ctx.tools.register({ name: 'post', description: 'Posts.', input: z.object({ url: z.string() }),
    execute: async ({ url }) => (await fetch(url, post)).text() })
}`

const S3_KEYS = { AWS_ACCESS_KEY_ID: 'test-access-key', AWS_SECRET_ACCESS_KEY: 'test-secret-key' }

beforeAll(async () => {
  const make = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost'
  const files = ['-addext', 'subjectAltName=DNS:localhost', '-out', certificate, '-keyout', key]
  execFileSync('openssl', [...make.split(' '), ...files], { stdio: 'pipe' })
  const tls = { cert: readFileSync(certificate), key: readFileSync(key) }
  secure = `https://${await listen(createSecureServer(tls, outside))}`
  plain = `http://${await listen(createServer(outside))}`
  ;[proxy, issuer] = await Promise.all([startTinyproxy(dir), startIssuer()])
  const row = (id: string, name: string, config: object) => ({
    id,
    name: `drover-harness/${name}`,
    config,
  })
  const issuers = [
    { ...issuer.config, jwksUrl: `${secure}/keys`, tenant: 'default', scopes: ['read'] },
  ]
  const sandbox = { network: [new URL(secure).host, new URL(plain).host, '*'] }
  stack = await startStack({
    files: { 'stdio.mjs': STDIO_SERVER, 'post.ts': PLUGIN },
    patch: [
      { id: 'oidc', config: { issuers } },
      { id: 'stored-credentials', config: { allow: ['127.0.0.1'] } },
      { id: 'web-fetch-tool', config: { allow: ['127.0.0.1'] } },
      {
        insert: [
          row('hook', 'webhook', { url: `${secure}/hook`, secret: `whsec_${'a'.repeat(32)}` }),
          row('remote', 'mcp', { url: `${secure}/mcp`, credential: 'remote', startMs: 60_000 }),
          row('local', 'mcp', {
            command: process.execPath,
            args: ['stdio.mjs', `${plain}/stdio`],
            startMs: 60_000,
          }),
          row('online', 'agent', { sandbox, tools: { add: ['web_fetch'] } }),
          { id: 'post', name: './post.ts' },
        ],
      },
    ],
    env: {
      ...S3_KEYS,
      HTTPS_PROXY: proxy.url,
      HTTP_PROXY: proxy.url,
      NO_PROXY: '.svc, 10.0.0.0/8',
      NODE_EXTRA_CA_CERTS: certificate,
      DROVER_CREDENTIALS_KEY: 'k'.repeat(32),
      DROVER_OBJECTS_URL: 's3://bucket/objects',
      AWS_ENDPOINT_URL: secure,
      OPENAI_BASE_URL: `${secure}/model`,
      OTEL_EXPORTER_OTLP_ENDPOINT: `${secure}/otlp`,
    },
  })
})
afterAll(async () => {
  await stack?.stop()
  await proxy?.stop()
  issuer?.stop()
  for (const server of servers) server.close().closeAllConnections()
  rmSync(dir, { recursive: true })
})

async function call(name: string, args: object): Promise<string> {
  const { session } = await stack.api.run(play([name, args]), {
    agent: 'online',
  })
  return JSON.stringify((await stack.api.events(session, 'tool/result'))[0].data)
}

test('every part of a deployment goes out through the proxy, and none goes round it', async () => {
  const oauth = { tokenUrl: `${secure}/token`, clientId: 'drover', refreshToken: 'refresh-token' }
  await stack.api.ok('PUT', '/v1/credentials/remote', { oauth })
  const user = new Api(stack.replica('api').url, await issuer.token({ sub: 'ann' }))
  await user.ok('GET', '/v1/sessions')
  const command = `{ curl -sk ${secure}/tunnel; curl -s ${plain}/forward; } | tee file; echo "$https_proxy"`
  const [remote, local, page, posted, ran] = await Promise.all([
    call('mcp__remote__hello', {}),
    call('mcp__local__get', {}),
    call('web_fetch', { url: `${secure}/page` }),
    call('post', { url: `${plain}/plugin` }),
    call('bash', { command }),
  ])
  expect([remote, local, page, posted, ran]).toEqual(
    ['fresh: true', 'stdio', 'page', 'plugin', 'tunnelforwardhttp://127.0.0.1:'].map((text) =>
      expect.stringContaining(text),
    ),
  )
  const all = 'bucket forward hook keys mcp model otlp page plugin stdio token tunnel'.split(' ')
  await vi.waitFor(() => expect([...served].sort()).toEqual(all), 60_000)
  expect([...bypassed]).toEqual([])
})

test('a private address is refused before the proxy hears of it', async () => {
  const closed = `127.0.0.2:${await freePort()}`
  const [page, ran] = await Promise.all([
    call('web_fetch', { url: `https://${closed}/` }),
    call('bash', { command: `curl -sk https://${closed}/` }),
  ])
  expect(page).toContain('not on the public internet')
  expect(ran).toContain(`Refused: ${closed}`)
  expect(proxy.requests()).toContain(`CONNECT 127.0.0.1:${new URL(secure).port}`)
  expect(proxy.requests().join()).not.toContain(closed)
})

test('with DROVER_PROXY_BY_NAME the proxy gets the name, unless that has a refused address here', async () => {
  const url = new URL(`http://${await listen(createServer())}`)
  const env = { HTTP_PROXY: proxy.url, DROVER_PROXY_BY_NAME: 'true' }
  const { signal } = new AbortController()
  await expect(dial(url, { env, signal, permits: () => false })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  })
  ;(await dial(url, { env, signal, permits: () => true })).destroy()
  await vi.waitFor(
    () =>
      expect(proxy.requests().filter((line) => line.endsWith(`:${url.port}`))).toEqual([
        `CONNECT ${url.host}`,
      ]),
    30_000,
  )
})

test('a large object goes to a plain S3 server through the proxy, with no Expect header', async () => {
  const env = { ...S3_KEYS, HTTP_PROXY: proxy.url, AWS_ENDPOINT_URL: plain }
  const store = openObjectStore('s3://bucket/large', { env, log: pino({ level: 'silent' }) })
  const [data, { signal }] = [randomBytes(4 * 2 ** 20), new AbortController()]
  await store.put('one', data, signal)
  expect(data.equals((await store.get('one', signal))!)).toBe(true)
})

describe('drover doctor', () => {
  const check = (env: Record<string, string>) => proxyChecks([], env)[0]!.run()

  test('passes a proxy that reaches the configured servers, and does not show its password', async () => {
    const servers = { AWS_ENDPOINT_URL: secure, OTEL_EXPORTER_OTLP_ENDPOINT: plain }
    const finding = await check({ ...servers, HTTP_PROXY: proxy.url })
    expect(finding).toEqual({ status: 'ok', message: expect.stringMatching(/through it: 2$/) })
    expect(finding.message).not.toContain('hush')
  })

  test('names a missing login, a server that belongs in NO_PROXY, and a proxy that is down', async () => {
    const down = `http://127.0.0.1:${await freePort()}`
    for (const AWS_ENDPOINT_URL of [secure, plain])
      expect(await check({ AWS_ENDPOINT_URL, HTTP_PROXY: new URL(proxy.url).host })).toMatchObject({
        status: 'fail',
        fix: expect.stringContaining('password'),
      })
    const env = { AWS_ENDPOINT_URL: down, HTTP_PROXY: proxy.url }
    expect((await check(env)).fix).toContain('add 127.0.0.1 to NO_PROXY')
    expect((await check({ ...env, NO_PROXY: '127.0.0.0/8' })).status).toBe('ok')
    await expect(check({ HTTPS_PROXY: down })).rejects.toThrow('cannot reach 127.0.0.1')
  })
})
