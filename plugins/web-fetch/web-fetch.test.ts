import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { play } from '../../test/fixture/model.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  const insert = [
    { id: 'surfer', name: 'drover-harness/agent', config: { tools: { add: ['web_fetch'] } } },
  ]
  stack = await startStack({
    patch: [{ insert }, { id: 'web-fetch-tool', config: { allow: ['127.0.0.1'] } }],
  })
})
afterAll(() => stack?.stop())

test('web_fetch gives a page as Markdown, but only to an agent that names it', async () => {
  const site = createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end('<h1>News</h1>'),
  )
  await once(site.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => site.close().closeAllConnections())
  const script = play([
    'web_fetch',
    { url: `http://127.0.0.1:${(site.address() as AddressInfo).port}` },
  ])
  expect((await stack.api.run(script, { agent: 'surfer' })).text).toBe('# News')
  expect((await stack.api.run(script)).text).toContain('There is no tool "web_fetch"')
})
