/** The server runs in this process, so a stall delays its pings and the deadline alike. */
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { adapterOf } from './adapter.ts'

const frame = (event: object) => `data: ${JSON.stringify(event)}\n\n`

test.concurrent.for([
  [
    'messages',
    {
      type: 'content_block_start',
      index: 0,
      content_block: { type: 'tool_use', name: 'ls', input: {} },
    },
    { type: 'message_stop' },
  ],
  [
    'chat-completions',
    { choices: [{ delta: { tool_calls: [{ function: { name: 'ls' } }] } }] },
    { choices: [{ finish_reason: 'tool_calls' }] },
  ],
  [
    'responses',
    { type: 'response.output_item.added', item: { type: 'function_call', name: 'ls' } },
    { type: 'response.completed', response: {} },
  ],
] as const)(
  'on %s, pings keep a reply alive while its model writes a call',
  async ([protocol, first, last], { onTestFinished }) => {
    const server = createServer(async (_, response) => {
      response.write(frame(first))
      for (let ping = 0; ping < 50; ping++) response.write(await setTimeout(20, ': ping\n\n'))
      response.end(frame(last))
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close().closeAllConnections())
    const adapter = adapterOf({ host: { env: {} }, effect() {} } as any, {
      name: 'p',
      protocol,
      keyless: true,
      baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      rules: [[/^/, { silenceSeconds: 0.5 }]],
    })
    const route = { provider: 'p', model: 'm', contextWindow: 1 }
    const request = { route, params: {}, system: '', tools: [], messages: [] }
    const call: any = { request, session: { tenant: 't' }, signal: new AbortController().signal }
    expect(await Array.fromAsync(adapter.stream(call))).toMatchObject([
      { name: 'ls' },
      { reason: 'stop' },
    ])
  },
)
