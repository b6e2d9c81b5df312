import { setImmediate } from 'node:timers/promises'
import Fastify from 'fastify'
import { expect, onTestFinished, test, vi } from 'vitest'
import { sendEventStream } from './sse.ts'

const LARGE = `data: ${'x'.repeat(200_000)}\n\n`

test('a silent stream sends its headers at once, and a comment every 15 seconds', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  const last = Promise.withResolvers<string>()
  async function* frames() {
    yield await last.promise
  }
  const app = Fastify().get('/', (_, reply) =>
    sendEventStream(reply, frames(), new AbortController().signal),
  )
  onTestFinished(() => app.close().then(() => void vi.useRealTimers()))
  const response = await fetch(await app.listen({ host: '127.0.0.1', port: 0 }))
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'x-accel-buffering': 'no',
    'cache-control': 'no-cache, no-transform',
  })
  vi.advanceTimersByTime(30_000)
  last.resolve('data: 1\n\n')
  expect(await response.text()).toBe(':\n\n:\n\ndata: 1\n\n')
})

test('with spacing, the first item is sent at once, and later ones wait for each other', async () => {
  const wasRead = Promise.withResolvers<void>()
  let held = 0
  const app = Fastify().get('/', (_, reply) => {
    async function* frames() {
      yield 'data: 1\n\n'
      await wasRead.promise
      yield 'data: 2\n\n'
      await setImmediate()
      held = reply.raw.socket!.writableLength
      // More than a full buffer must not wait for the spacing either.
      yield LARGE
      yield 'data: 3\n\n'
    }
    return sendEventStream(reply, frames(), new AbortController().signal, { spacingMs: 3_600_000 })
  })
  onTestFinished(() => app.close())
  const response = await fetch(await app.listen({ host: '127.0.0.1', port: 0 }))
  let text = ''
  for await (const piece of response.body!.pipeThrough(new TextDecoderStream())) {
    text += piece
    wasRead.resolve()
  }
  expect(held).toBeGreaterThan(0)
  expect(text).toBe(`data: 1\n\ndata: 2\n\n${LARGE}data: 3\n\n`)
})
