import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { play } from '../../test/fixture/model.ts'
import { line, pdfOf } from '../../test/fixture/pdf.ts'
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

/** The script of a model that fetches this body. */
async function fetching(type: string, body: string | Buffer, more = {}) {
  const site = createServer((_, response) => response.setHeader('content-type', type).end(body))
  await once(site.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => site.close().closeAllConnections())
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}`
  return play(['web_fetch', { url, ...more }])
}

test('web_fetch gives a page as Markdown, but only to an agent that names it', async () => {
  const html = Buffer.from('<meta charset=windows-1251><h1>\xc4\xe0</h1>', 'latin1')
  const script = await fetching('text/html', html)
  expect((await stack.api.run(script, { agent: 'surfer' })).text).toBe('# Да')
  expect((await stack.api.run(script)).text).toContain('There is no tool "web_fetch"')
})

test('web_fetch and read give the text of a PDF, whatever its type or name', async () => {
  const pdf = pdfOf([line('One'), line('Two')])
  const script = await fetching('application/octet-stream', pdf, { page: 2 })
  const { text, session } = await stack.api.run(script, { agent: 'surfer' })
  expect(text).toBe('[Page 2 of 2]\nTwo')
  await stack.api.ok('PUT', `/v1/sessions/${session}/files/paper`, pdf)
  const read = await stack.api.run(play(['read', { file_path: 'paper', limit: 1 }]), { session })
  expect(read.text).toBe('[Page 1 of 2]\nOne\n\n(Pages 1-1 of 2. Use offset=2 to read on.)')
})
