import Fastify from 'fastify'
import { expect, onTestFinished, test, vi } from 'vitest'
import { sendEventStream } from './sse.ts'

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
