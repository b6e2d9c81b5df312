import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  stack = await startStack({
    patch: [{ id: 'request-quotas', config: { tenants: { chatty: { requestsPerMinute: 3 } } } }],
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
