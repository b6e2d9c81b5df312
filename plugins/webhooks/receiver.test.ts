import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { Webhook } from 'standardwebhooks'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Paused, Receiver, ReceiverConfig } from './receiver.ts'

const [OLD, NEW, OTHER] = [1, 2, 3].map((n) => `whsec_${Buffer.alloc(32, n).toString('base64')}`)
const NOON = Date.parse('2030-01-01T12:00:00Z')

/** A receiver that gives its first request this answer, and the others 200. The clock stands still. */
async function start(status: number, headers = {}, secret: unknown = NEW) {
  vi.setSystemTime(NOON)
  const received: [body: string, headers: IncomingHttpHeaders][] = []
  const server = createServer(async (request, response) => {
    const isFirst = received.push([await text(request), request.headers]) === 1
    response.writeHead(isFirst ? status : 200, headers).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.close().closeAllConnections()
    vi.useRealTimers()
  })
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const receiver = new Receiver(ReceiverConfig.parse({ url, secret }))
  const post = (id: string) => receiver.post(id, { data: {} } as any, new AbortController().signal)
  return { received, post }
}

test('during a rotation, both the old and the new secret verify a message', async () => {
  const { received, post } = await start(200, {}, [NEW, OLD])
  await post('a')
  const verify = (secret) => new Webhook(secret).verify(...(received[0] as [string, any]))
  expect([OLD, NEW].map(verify)).toEqual([{ data: {} }, { data: {} }])
  expect(() => verify(OTHER)).toThrow(/signature/)
})

test('a malformed secret is refused with the way to make one', () => {
  for (const secret of ['hunter2', [NEW, 'hunter2']])
    expect(() => ReceiverConfig.parse({ url: 'http://a', secret })).toThrow(/openssl rand/)
})

test('after a 410, nothing more is sent', async () => {
  const { received, post } = await start(410)
  for (const id of ['a', 'a', 'b']) await expect(post(id)).rejects.toThrow(/410 Gone/)
  expect(received).toHaveLength(1)
})

test.each([
  ['120', 120_000],
  ['Tue, 01 Jan 2030 12:10:00 GMT', 600_000],
  ['99999999999999999999', 3_600_000],
])('Retry-After: %s pauses every message for %d ms', async (header, retryAfterMs) => {
  const { received, post } = await start(429, { 'retry-after': header })
  await expect(post('a')).rejects.toMatchObject({ retryAfterMs })
  vi.setSystemTime(NOON + retryAfterMs - 1)
  await expect(post('b')).rejects.toThrow(Paused)
  expect(received).toHaveLength(1)
  vi.setSystemTime(NOON + retryAfterMs)
  await post('b')
  expect(received).toHaveLength(2)
})

test.each(['soon', '-5', '', 'Mon, 01 Jan 2001 12:00:00 GMT'])(
  'Retry-After: "%s" pauses nothing',
  async (header) => {
    const { received, post } = await start(503, { 'retry-after': header })
    await expect(post('a')).rejects.toMatchObject({ retryAfterMs: 0 })
    await post('a')
    expect(received).toHaveLength(2)
  },
)
