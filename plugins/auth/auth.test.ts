import { once } from 'node:events'
import { createServer } from 'node:http'
import { SCOPES } from '@drover/contracts/http'
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose'
import pg from 'pg'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { freePort, Process, until } from '../../test/fixture/processes.ts'
import { API_KEY, MAIN, type Stack, startStack } from '../../test/fixture/stack.ts'

let stack: Stack
let db: pg.Pool
let issuer: string
const signing = await generateKeyPair('ES256')
const provider = createServer(async ({ url }, response) => {
  if (url?.startsWith('/down')) return void response.writeHead(500).end()
  const body =
    url === '/keys'
      ? { keys: [await exportJWK(signing.publicKey)] }
      : { issuer, jwks_uri: `${issuer}/keys` }
  response.end(JSON.stringify(body))
})

beforeAll(async () => {
  const port = await freePort()
  await once(provider.listen(port, '127.0.0.1'), 'listening')
  issuer = `http://127.0.0.1:${port}`
  const issuers = [issuer, `${issuer}/down`].map((issuer) => ({
    issuer,
    audience: 'drover',
    tenantClaim: 'org',
  }))
  stack = await startStack({
    patch: [{ id: 'oidc', config: { issuers } }],
  })
  db = new pg.Pool({ connectionString: stack.servers.postgres.url })
})
afterAll(async () => {
  provider.close()
  await db?.end()
  await stack?.stop()
})

const makeKey = (tenant: string, scopes: readonly string[] = SCOPES, name = 'app') =>
  stack.api.ok('POST', '/v1/keys', { name, tenant, scopes })
const clientOf = async (...args: Parameters<typeof makeKey>) =>
  new Api(stack.api.url, (await makeKey(...args)).key)

describe('an API key', () => {
  async function keys(...args: string[]) {
    const env = { ...stack.env, DROVER_URL: stack.api.url, DROVER_API_KEY: API_KEY }
    const command = new Process(process.execPath, [MAIN, 'keys', ...args], { env })
    expect(await command.exited, command.output).toBe(0)
    return until('its output', () => command.output)
  }

  test('is made and revoked by `drover keys`, names its caller, and is stored only as a hash', async () => {
    const { id, key } = JSON.parse(
      await keys('create', 'billing', '--tenant', 'initech', '--scopes', 'Read, run', '--json'),
    )
    const api = new Api(stack.api.url, key)
    const { session } = await api.run('hello')
    expect((await api.event(session, 'turn/start')).data.principal).toBe('key:billing')
    expect(JSON.stringify((await db.query('select * from api_keys')).rows)).not.toContain(
      key.slice(-20),
    )
    await keys('revoke', id)
    expect((await api.send('GET', '/v1/sessions')).status).toBe(401)
    expect(await keys('list', '--tenant', 'initech')).toMatch(/initech +billing +read,run +revoked/)
  })

  test('that another replica revoked stops working here too, and its streams end', async () => {
    const { id, key } = await makeKey('initech')
    const status = async () =>
      (await new Api(stack.api.url, key).send('GET', '/v1/sessions')).status
    expect(await status()).toBe(200)
    const reader = new Api(stack.api.url, key)
    const stream = await reader.follow((await reader.ok('POST', '/v1/sessions', {})).id)
    await expect.poll(() => stream.items).toHaveLength(1)
    await db.query('update api_keys set revoked_at = now() where id = $1', [id])
    await expect.poll(status).toBe(401)
    await stream.ended
  })

  test('grants no scope that its maker lacks, and is not made twice by a repeat', async () => {
    const admin = await clientOf('initech', ['admin', 'read'])
    expect(
      (await admin.send('POST', '/v1/keys', { name: 'more', scopes: ['approve'] })).status,
    ).toBe(403)
    const make = () =>
      admin.send('POST', '/v1/keys', { name: 'once', scopes: ['read'] }, { 'idempotency-key': 'k' })
    expect([(await make()).body.tenant, (await make()).status]).toEqual(['initech', 409])
  })
})

describe('an OIDC token', () => {
  const claims = () => ({
    iss: issuer,
    aud: 'drover',
    sub: 'u1',
    org: 'umbrella',
    scope: 'openid drover:read',
    exp: Date.now() / 1000 + 600,
  })
  const sign = (more = {}, key = signing.privateKey) =>
    new SignJWT({ ...claims(), ...more }).setProtectedHeader({ alg: 'ES256' }).sign(key)
  const me = async (token: string | Promise<string>) =>
    new Api(stack.api.url, await token).send('GET', '/v1/me')

  test('gives its tenant, its subject and its scopes', async () => {
    expect((await me(sign())).body).toMatchObject({
      tenant: 'umbrella',
      principal: 'oidc:u1',
      scopes: ['read'],
    })
  })

  test("may name its tenant as Keycloak's `organization` does", async () => {
    for (const org of [['acme'], { acme: {} }, { acme: { id: '42' } }, ['acme', { acme: {} }]])
      expect((await me(sign({ org }))).body.tenant).toBe('acme')
  })

  test('that expires ends its streams', async () => {
    // A token is accepted for 30 s after its `exp`.
    const api = new Api(stack.api.url, await sign({ exp: Date.now() / 1000 - 28.5 }))
    await (await api.fetch('GET', '/v1/changes', undefined, { accept: 'text/event-stream' })).text()
    expect((await api.send('GET', '/v1/me')).status).toBe(401)
  })

  test('is refused, with the reason, unless all of it is in order', async () => {
    const refused = {
      '"exp" claim timestamp': sign({ exp: 1 }),
      'missing required "exp"': sign({ exp: undefined }),
      '"aud"': sign({ aud: 'another' }),
      signature: sign({}, (await generateKeyPair('ES256')).privateKey),
      '"alg"': new UnsecuredJWT(claims()).encode(),
      'other than "default"': sign({ org: 'default' }),
      '"org" claim': sign({ org: 'a.>' }),
      'names 2 tenants': sign({ org: { acme: {}, umbrella: {} } }),
      'a tenant other than': sign({ org: ['default'] }),
      'API key': sign({ iss: `${issuer}/unknown` }),
    }
    for (const [why, token] of Object.entries(refused))
      expect((await me(token)).body).toMatchObject({
        status: 401,
        detail: expect.stringContaining(why),
      })
    expect((await me(sign({ iss: `${issuer}/down` }))).status).toBe(503)
  })
})
