import { readFileSync } from 'node:fs'
import type { IncomingMessage } from 'node:http'
import { connect } from 'node:net'
import { Readable } from 'node:stream'
import { json } from 'node:stream/consumers'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { NatsClient } from '../fixture/nats.ts'
import { until } from '../fixture/processes.ts'
import { openUnfinished, openUnread } from '../fixture/slow-clients.ts'
import { type Stack, type StackOptions, startStack } from '../fixture/stack.ts'

const SSE = { accept: 'text/event-stream' }
const message = (bytes: number) => ({ content: 'q'.repeat(bytes), mode: 'inject' })

function deployment(options: StackOptions) {
  const it = {} as { stack: Stack; noisy: Api; quiet: Api }
  beforeAll(async () => {
    it.stack = await startStack(options)
    for (const tenant of ['noisy', 'quiet'] as const) {
      it[tenant] = new Api(
        it.stack.api.url,
        (await it.stack.api.ok('POST', '/v1/keys', { name: 'test', tenant })).key,
      )
      for (const id of ['big', 'small']) await it[tenant].ok('POST', '/v1/sessions', { id })
      for (const bytes of [3e6, 3e6])
        await it[tenant].ok('POST', '/v1/sessions/big/messages', message(bytes))
    }
  })
  afterAll(() => it.stack?.stop())
  return it
}

function closing<Client extends { close(): void }>(client: Client) {
  onTestFinished(client.close)
  return client
}

/** Whether the response has as many bytes as the session's messages. */
async function isWhole(response: IncomingMessage) {
  let bytes = 0
  for await (const chunk of response) {
    bytes += chunk.length
    if (bytes > 6e6) return true
  }
  return false
}

describe('with default settings', () => {
  const it = deployment({
    processes: [['api'], ['session-store', 'agent-loop', 'llm-gateway', 'tool-executor']],
  })
  const peakMegabytes = () =>
    Number(
      /VmHWM:\s*(\d+)/.exec(
        readFileSync(`/proc/${it.stack.replica('api').child.pid}/status`, 'utf8'),
      )![1],
    ) / 1024

  test.runIf(process.platform === 'linux')(
    'unread streams, pages and exports take little memory, and hold up nobody else',
    async () => {
      const { noisy, quiet } = it
      const streams = Array.from({ length: 150 }, () =>
        closing(openUnread(noisy, '/v1/sessions/big/events', SSE)),
      )
      const others = ['events', 'export'].flatMap((route) =>
        Array.from({ length: 50 }, () => closing(openUnread(noisy, `/v1/sessions/big/${route}`))),
      )
      await Promise.all(streams.map(({ response }) => response))
      // Reads are answered in order, so the streams have had theirs by now.
      expect(await noisy.events('small')).toHaveLength(1)
      expect(await quiet.events('big')).toHaveLength(3)
      expect((await quiet.run('hello')).text).toBe('You said: hello')
      expect(peakMegabytes()).toBeLessThan(700)

      const kept = [streams.shift()!, streams.pop()!, others.shift()!, others.pop()!]
      for (const { close } of [...streams, ...others]) close()
      expect(await Promise.all(kept.map(({ response }) => response.then(isWhole)))).toEqual([
        true,
        true,
        true,
        true,
      ])
    },
  )

  test('readers that fall behind a live session get every event once they read', async () => {
    const { noisy } = it
    await noisy.ok('POST', '/v1/sessions', { id: 'live' })
    const streams = Array.from({ length: 40 }, () =>
      closing(openUnread(noisy, '/v1/sessions/live/events', SSE)),
    )
    const responses = await Promise.all(streams.map(({ response }) => response))
    for (const bytes of [...Array(8).fill(600_000), 1])
      await noisy.ok('POST', '/v1/sessions/live/messages', message(bytes))
    const ids = async (response: IncomingMessage) => {
      let text = ''
      for await (const chunk of response) {
        text += String(chunk).replace(/qq+/g, '')
        if (text.includes('id: 10\n')) break
      }
      return text.match(/(?<=^id: )\d+/gm)?.join()
    }
    expect(new Set(await Promise.all(responses.map(ids)))).toEqual(
      new Set(['1,2,3,4,5,6,7,8,9,10']),
    )
  })

  test("slow senders take only their own tenant's room", async () => {
    const { noisy, quiet } = it
    const senders = Array.from({ length: 12 }, () =>
      closing(openUnfinished(noisy, '/v1/sessions/small/messages', message(15e6))),
    )
    const first = await Promise.race(senders.map((sender) => sender.sent.then(() => sender)))
    await quiet.ok('POST', '/v1/sessions/small/messages', message(15e6))
    await noisy.ok('POST', '/v1/sessions/small/messages', message(100))
    expect(senders.filter(({ outgoing }) => outgoing.writableLength === 0)).toEqual([first])
    first.finish()
    expect((await first.response).statusCode).toBe(202)
  })

  test('large requests on NATS are all taken in, though they have no room at first', async () => {
    const bus = await NatsClient.connect(it.stack.servers.nats.url)
    onTestFinished(() => bus.nc.close())
    await it.stack.api.ok('POST', '/v1/sessions', { id: 'bus' })
    const request = (_: unknown, index: number) =>
      bus.request({ id: `m${index}`, session: 'bus', ...message(1e6) }, 'default.message')
    await Promise.all(Array.from({ length: 30 }, request))
    await expect.poll(async () => (await it.stack.api.ok('GET', '/v1/sessions/bus')).head).toBe(31)
  })
})

describe('with small budgets', () => {
  const it = deployment({
    patch: [
      { id: 'request-bodies', config: { megabytes: 4, waitSeconds: 0.2 } },
      { id: 'response-buffers', config: { megabytes: 16, stallSeconds: 0.5 } },
    ],
  })

  /** A large request whose response never leaves, since it is pipelined behind a stream. */
  async function holdRoom() {
    const { noisy } = it
    await noisy.ok('POST', '/v1/sessions', { id: 'holder' })
    const socket = connect(Number(new URL(noisy.url).port), '127.0.0.1')
    const head = (line: string, more: string) =>
      `${line} HTTP/1.1\r\nhost: a\r\nauthorization: Bearer ${noisy.key}\r\n${more}\r\n\r\n`
    const body = JSON.stringify(message(3e6))
    socket.write(head('GET /v1/sessions/small/events', 'accept: text/event-stream'))
    socket.write(
      head(
        'POST /v1/sessions/holder/messages',
        `content-type: application/json\r\ncontent-length: ${body.length}`,
      ) + body,
    )
    await noisy.event('holder', 'inbox/added')
    return socket
  }

  test('a run that is waited for gives back the room of its body', async () => {
    const { stack, noisy } = it
    const reply = Promise.withResolvers<void>()
    stack.model.script = () => ({ text: 'Done.', hold: reply.promise })
    const data = 'A'.repeat(3e6)
    const run = noisy.run([{ type: 'image', mediaType: 'image/png', data }])
    await until('the run to be under way', () => stack.model.requests.length === 1)
    const content = [{ type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } }]
    const completion = noisy.ok('POST', '/v1/chat/completions', {
      model: 'default',
      messages: [{ role: 'user', content }],
    })
    await until('the completion to be under way', () => stack.model.requests.length === 2)
    await noisy.start('q'.repeat(500_000))
    reply.resolve()
    expect([(await run).text, (await completion).choices[0].message.content]).toEqual([
      'Done.',
      'Done.',
    ])
  })

  test('a large body gets 429 while its tenant has no room, with or without a length, and nothing is accepted', async () => {
    const { noisy, quiet } = it
    const holder = await holdRoom()

    const refused = await noisy.send('POST', '/v1/sessions/small/messages', message(500_000))
    expect([refused.status, refused.body.code, refused.headers.get('retry-after')]).toEqual([
      429,
      'OVERLOADED',
      '1',
    ])
    const chunked = (bytes: number) =>
      fetch(`${noisy.url}/v1/sessions/small/messages`, {
        method: 'POST',
        headers: { authorization: `Bearer ${noisy.key}`, 'content-type': 'application/json' },
        body: Readable.toWeb(Readable.from([Buffer.from(JSON.stringify(message(bytes)))])),
        duplex: 'half',
      } as RequestInit).then(({ status }) => status)
    expect([await chunked(500_000), await chunked(100)]).toEqual([429, 202])
    await quiet.ok('POST', '/v1/sessions/small/messages', message(500_000))

    holder.destroy()
    await until('the room to come back', async () => (await chunked(500_000)) === 202)
    expect(await chunked(17e6)).toBe(413)
    expect(await noisy.events('small', 'inbox/added')).toHaveLength(2)
  })

  test('a client that reads nothing is cut off once another needs its room', async () => {
    const { noisy } = it
    await noisy.ok('POST', '/v1/sessions', { id: 'huge' })
    await noisy.ok('POST', '/v1/sessions/huge/messages', message(15e6))
    const stalled = await closing(openUnread(noisy, '/v1/sessions/huge/events?after=1')).response
    expect(await noisy.events('big')).toHaveLength(3)
    await expect(json(stalled)).rejects.toThrow('aborted')
  })

  test('a large answer that has no room is a 429, until the stalled client has been cut off', async () => {
    const { stack, noisy } = it
    stack.model.script = () => 'a'.repeat(100_000)
    const { id } = await noisy.run('Go')
    await closing(openUnread(noisy, '/v1/sessions/huge/events?after=1')).response
    const status = async () => (await noisy.send('GET', `/v1/runs/${id}`)).status
    expect(await status()).toBe(429)
    await expect.poll(status).toBe(200)
  })
})
