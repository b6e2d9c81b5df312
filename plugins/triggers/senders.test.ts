import { createHmac } from 'node:crypto'
import * as fc from 'fast-check'
import { Webhook } from 'standardwebhooks'
import { describe, expect, test } from 'vitest'
import { Config } from './config.ts'
import { messageFor, payloadOf } from './message.ts'
import { SENDERS, verify } from './senders.ts'

const SECRET = 'whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0'
const BODY = '{"id":"evt_1","event_id":"Ev1","text":"naïve"}'
const TIME = 1_700_000_000

// The makers' own libraries signed BODY: @octokit/webhooks-methods, stripe and slack_sdk.
const GITHUB = 'sha256=655e9ce9576931ac39f2e8e4670058b9aba367e437294785f4188a7125a4ba2f'
const STRIPE = 't=1700000000,v1=ccda912ab1011f187da70b76507223387545ca4780671e38a55bc5ea161bb2b4'
const SLACK = 'v0=d7193c4f5e2d17b2fcccf9b64c91bb386928d94eef657de1f335bada8751e5a4'

const standard = (prefix: string) => ({
  [`${prefix}-id`]: 'msg_1',
  [`${prefix}-timestamp`]: `${TIME}`,
  [`${prefix}-signature`]: `v1,b2xk ${new Webhook(SECRET).sign('msg_1', new Date(TIME * 1000), BODY)}`,
})
const mac = (encoding: 'hex' | 'base64') =>
  createHmac('sha256', SECRET).update(BODY).digest(encoding)
const deliveryOf = (headers: Record<string, string>, body: string | Buffer = BODY) => ({
  header: (name: string) => headers[name] ?? '',
  body: Buffer.from(body),
})
const HMAC = { sender: 'hmac', header: 'X-Sig' }

describe.each<[object, Record<string, string>, string]>([
  [{}, { authorization: `bearer ${SECRET}`, 'idempotency-key': 'k' }, 'k'],
  [{}, { authorization: `Basic ${btoa(`anyone:${SECRET}`)}` }, ''],
  [{ header: 'X-Token', idHeader: 'X-Id' }, { 'x-token': SECRET, 'x-id': '7' }, '7'],
  [HMAC, { 'x-sig': mac('hex').toUpperCase() }, ''],
  [HMAC, { 'x-sig': mac('base64') }, ''],
  [HMAC, { 'x-sig': `v1=00, v1=${mac('hex')}` }, ''],
  [{ sender: 'github' }, { 'x-hub-signature-256': GITHUB, 'x-github-delivery': 'd' }, 'd'],
  [{ sender: 'stripe' }, { 'stripe-signature': `${STRIPE},v1=00,v0=00` }, 'evt_1'],
  [
    { sender: 'slack' },
    { 'x-slack-signature': SLACK, 'x-slack-request-timestamp': `${TIME}` },
    'Ev1',
  ],
  [{ sender: 'standard-webhooks' }, standard('webhook'), 'msg_1'],
  [{ sender: 'standard-webhooks' }, standard('svix'), 'msg_1'],
])('%j (%#)', (settings, headers, id) => {
  const config = Config.parse({ ...settings, secret: SECRET })
  const sender = SENDERS[config.sender](config)
  const delivery = deliveryOf(headers)
  const check =
    (given = delivery, secrets = [SECRET], time = TIME) =>
    () =>
      verify(sender, given, secrets, time * 1000)

  test('accepts a delivery with either secret, and finds its id', () => {
    expect(check(delivery, ['another secret', SECRET])).not.toThrow()
    expect(sender.idOf(delivery, payloadOf(delivery).fields)).toBe(id)
  })

  test('refuses no proof, another secret and, where they are signed, another body or time', () => {
    expect(check(deliveryOf({}))).toThrow(/this trigger needs/)
    expect(check(delivery, [SECRET.replace('c2V', 'c3V')])).toThrow(/this trigger needs/)
    if (config.sender === 'bearer') return
    expect(check(deliveryOf(headers, `${BODY} `))).toThrow(/this trigger needs/)
    if (config.sender === 'hmac' || config.sender === 'github') return
    for (const time of [TIME - 301, TIME + 301])
      expect(check(delivery, [SECRET], time)).toThrow(/clock/)
  })
})

test.each([
  [{ secret: 'short' }, /16 characters/],
  [{ sender: 'hmac' }, /must name the header/],
  [{ sender: 'github', header: 'x-sig' }, /headers of its own/],
])('the config %j is refused', (settings, why) => {
  expect(() => Config.parse({ secret: SECRET, ...settings })).toThrow(why)
})

test.each([
  ['\ufeff{"id": 7301234567890123457}\r\n', '{"id": 7301234567890123457}'],
  ['{"a":"b=c+d"}', '{"a":"b=c+d"}'],
  ['payload=%7B%22a%22%3A%22b+c%22%7D', '{"a":"b c"}'],
  ['command=%2Fdeploy&text=a+b', '{"command":"/deploy","text":"a b"}'],
  ['null', 'null'],
])('the form %j is read as %s', (body, json) => {
  const headers = { 'content-type': 'application/x-www-form-urlencoded' }
  expect(payloadOf(deliveryOf(headers, body)).json).toBe(json)
})

test.each(['', 'a=b', '{"a":', Buffer.from('"caf\xe9"', 'latin1')])('%j is not JSON', (body) => {
  expect(() => payloadOf(deliveryOf({}, body))).toThrow(/must be JSON in UTF-8/)
})

test('no body or event name can leave its quotation, and quoting changes no value', () => {
  const text = fc.string({ unit: fc.constantFrom('</delivery>', '<', '\\', '"', '\n', 'é') })
  fc.assert(
    fc.property(fc.dictionary(text, text), text, (value, event) => {
      const message = messageFor({ id: 't' }, JSON.stringify(value, null, 1), event)
      const [, json = ''] = /\n<delivery[^<\n]*>\n([^<]*)\n<\/delivery>$/.exec(message) ?? []
      expect(message.split('<')).toHaveLength(3)
      expect(JSON.parse(json)).toEqual({ ...value })
    }),
    { seed: 1 },
  )
})
