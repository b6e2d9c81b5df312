import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { Drover } from 'drover-harness/client'
import { Webhook } from 'standardwebhooks'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { restartApi } from '../../test/fixture/interruptions.ts'
import { play } from '../../test/fixture/model.ts'
import { freePort } from '../../test/fixture/processes.ts'
import { API_KEY, type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

const SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`
let stack: Stack
let drover: Drover
let hookPort: number

beforeAll(async () => {
  hookPort = await freePort()
  const insert = [
    { id: 'careful', name: 'drover-harness/agent', config: { tools: { ask: ['effect'] } } },
    {
      id: 'hook',
      name: 'drover-harness/webhook',
      config: { url: `http://127.0.0.1:${hookPort}/in`, secret: SECRET },
    },
  ]
  stack = await startStack({
    processes: [['api'], ['session-store', 'agent-loop', 'llm-gateway', 'tool-executor']],
    patch: [TEST_TOOLS, { insert }],
  })
  drover = new Drover({ url: stack.api.url, key: API_KEY })
})
afterAll(() => stack?.stop())

test('a webhook arrives, signed, after its receiver and then its sender were down', async () => {
  const { session } = await drover.start({
    agent: 'careful',
    content: play(['effect', { text: 'hooked' }]),
  })
  const asked = await stack.api.event(session, 'approval/asked')
  await drover.decide(asked.data.id, { decision: 'deny' })
  await stack.api.event(session, 'turn/end')

  const received: any[] = []
  const receiver = createServer(async (request, response) => {
    received.push(new Webhook(SECRET).verify(await text(request), request.headers as any))
    response.end()
  })
  await restartApi(stack, () => once(receiver.listen(hookPort, '127.0.0.1'), 'listening'))
  const types = () => [
    ...new Set(received.filter(({ data }) => data.session === session).map(({ type }) => type)),
  ]
  await expect.poll(types).toEqual(['approval.asked', 'turn.finished'])
  expect(received.find(({ data }) => data.session === session).data).toMatchObject({
    id: asked.data.id,
    tenant: 'default',
    name: 'effect',
  })
  receiver.close().closeAllConnections()
})
