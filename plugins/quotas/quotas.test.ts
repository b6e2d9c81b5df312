import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

const SECRET = 'sixteen-or-more-characters'

let stack: Stack

beforeAll(async () => {
  const three = { requestsPerMinute: 3 }
  const trigger = { tenant: 'alerts', secret: SECRET }
  stack = await startStack({
    patch: [
      { id: 'request-quotas', config: { tenants: { chatty: three, alerts: three, idle: three } } },
      { insert: [{ id: 'alert', name: 'drover-harness/trigger', config: trigger }] },
    ],
  })
})
afterAll(() => stack?.stop())

test('a tenant gets 429 past its rate of requests, and is told how long to wait', async () => {
  const { key } = await stack.api.ok('POST', '/v1/keys', { name: 'app', tenant: 'chatty' })
  const api = new Api(stack.api.url, key)
  const codes: unknown[] = []
  for (let request = 0; request < 4; request++)
    codes.push((await api.send('GET', '/v1/sessions')).body.code)
  expect(codes).toEqual([undefined, undefined, undefined, 'QUOTA_EXCEEDED'])
  const { headers, body } = await api.send('GET', '/v1/sessions')
  expect(body.detail).toContain(`Try again in ${headers.get('retry-after')} s`)
})

test("a trigger's deliveries count, but not a stranger's attempts", async () => {
  const statuses: number[] = []
  for (const secret of ['wrong', 'wrong', SECRET, SECRET, SECRET, SECRET])
    statuses.push((await new Api(stack.api.url, secret).send('POST', '/triggers/alert', {})).status)
  expect(statuses).toEqual([401, 401, 202, 202, 202, 429])
})

test('a stream counts once, however often its key is checked again', async () => {
  async function openStream(name: string) {
    const { id, key } = await stack.api.ok('POST', '/v1/keys', { name, tenant: 'idle' })
    const headers = { authorization: `Bearer ${key}`, accept: 'text/event-stream' }
    return { id, key, response: await fetch(`${stack.api.url}/v1/changes`, { headers }) }
  }
  const [kept, revoked] = [await openStream('kept'), await openStream('revoked')]
  await stack.api.ok('DELETE', `/v1/keys/${revoked.id}`)
  // Keys are checked in order, so the first has been checked once the second's stream ends.
  await revoked.response.text()
  const status = async () => (await new Api(stack.api.url, kept.key).send('GET', '/v1/me')).status
  expect([await status(), await status()]).toEqual([200, 429])
  await kept.response.body?.cancel()
})
