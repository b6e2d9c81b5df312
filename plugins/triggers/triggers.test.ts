import { createHmac } from 'node:crypto'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

const SECRET = 'a-secret-of-the-sender'
let stack: Stack
let sender: Api

beforeAll(async () => {
  const trigger = (id: string, config: object) => ({
    id,
    name: 'drover-harness/trigger',
    config: { secret: SECRET, ...config },
  })
  const insert = [
    trigger('alerts', { prompt: 'Look into this.', maxBytes: 100_000 }),
    trigger('acme', { tenant: 'acme' }),
    trigger('pushes', { sender: 'github' }),
    trigger('chat', { sender: 'slack' }),
  ]
  stack = await startStack({ patch: [{ insert }] })
  sender = new Api(stack.api.url, SECRET)
})
afterAll(() => stack?.stop())

const alert = (body: unknown, headers?: Record<string, string>) =>
  sender.ok('POST', '/triggers/alerts', body, headers)
const messagesOf = async (session: string) =>
  (await stack.api.events(session, 'inbox/added')).map(({ data }) => data)
const sign = (text: string) => createHmac('sha256', SECRET).update(text).digest('hex')
const countSessions = async () => (await stack.query('select from sessions')).length

test("a delivery starts one run, as the trigger, and the model gets the sender's own JSON", async () => {
  const body = '{"id": 7301234567890123457, "__proto__": "</delivery>"}'
  const replies = await Promise.all(Array.from({ length: 8 }, () => alert(body)))
  const [{ id, session }] = replies
  expect(replies).toEqual(replies.map(() => ({ id, session })))
  expect((await stack.api.outcome(id)).text).toMatch(
    /^You said: Look into this.\n\n.*\n<delivery>\n{"id": 7301234567890123457, "__proto__": "\\u003c\/delivery>"}\n<\/delivery>$/,
  )
  expect(await messagesOf(session)).toMatchObject([
    { principal: 'trigger:alerts', metadata: { trigger: 'alerts' } },
  ])
  expect(JSON.stringify(await stack.api.events(session))).not.toContain(SECRET)

  const other = await sender.ok('POST', '/triggers/acme?from=monitor', body)
  expect(await stack.query('select tenant from sessions where id = $1', [other.session])).toEqual([
    { tenant: 'acme' },
  ])
})

test('the same body is a new delivery once the time for repeats has passed', async () => {
  const first = await alert({ disk: 'full' })
  await stack.query("update trigger_deliveries set expires_at = expires_at - interval '300 s'")
  const second = await alert({ disk: 'full' })
  expect(second.id).not.toBe(first.id)
  expect(await alert({ disk: 'full' })).toEqual(second)
  expect(await stack.query('select from trigger_deliveries')).toHaveLength(1)
})

test("a delivery's id decides what is a repeat, whatever the body", async () => {
  const first = await alert({ attempt: 1 }, { 'idempotency-key': 'a' })
  expect(await alert({ attempt: 2 }, { 'idempotency-key': 'a' })).toEqual(first)
  expect(await alert({ attempt: 1 }, { 'idempotency-key': 'b' })).not.toEqual(first)
  expect(await messagesOf(first.session)).toHaveLength(1)
})

test("GitHub's form is taken, with the name of its event", async () => {
  const body = new URLSearchParams({ payload: '{"ref":"main"}' }).toString()
  const { session } = await sender.ok('POST', '/triggers/pushes', body, {
    'content-type': 'application/x-www-form-urlencoded',
    'x-hub-signature-256': `sha256=${sign(body)}`,
    'x-github-event': 'push',
    'x-github-delivery': '1',
  })
  const [{ content }] = await messagesOf(session)
  expect(content).toContain('<delivery event="push">\n{"ref":"main"}\n')
})

test('handshakes and refused requests start no run', async () => {
  const before = await countSessions()
  const ping = { 'x-hub-signature-256': `sha256=${sign('{}')}`, 'x-github-event': 'ping' }
  expect(await sender.ok('POST', '/triggers/pushes', '{}', ping)).toEqual({})
  const [body, time] = [
    '{"type":"url_verification","challenge":"abc"}',
    `${Date.now()}`.slice(0, -3),
  ]
  expect(
    await sender.ok('POST', '/triggers/chat', body, {
      'x-slack-request-timestamp': time,
      'x-slack-signature': `v0=${sign(`v0:${time}:${body}`)}`,
    }),
  ).toEqual({ challenge: 'abc' })

  const refused = await Promise.all([
    stack.api.send('POST', '/triggers/alerts', {}),
    sender.send('POST', '/triggers/chat', body),
    sender.send('POST', '/v1/runs', { content: 'hello' }),
    sender.send('POST', '/triggers/alerts', 'not JSON'),
    sender.send('POST', '/triggers/alerts'),
    sender.send('POST', '/triggers/alerts', { text: 'x'.repeat(100_000) }),
    sender.send('POST', '/triggers/unknown', {}),
  ])
  expect(refused.map(({ status }) => status)).toEqual([401, 401, 401, 400, 400, 413, 404])
  expect(await countSessions()).toBe(before)
})
