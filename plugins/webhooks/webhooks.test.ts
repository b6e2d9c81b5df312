import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { Webhook } from 'standardwebhooks'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { restartApi } from '../../test/fixture/interruptions.ts'
import { play } from '../../test/fixture/model.ts'
import { freePort } from '../../test/fixture/processes.ts'
import { type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

const SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`
let stack: Stack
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
})
afterAll(() => stack?.stop())

test('a webhook arrives, signed, after its receiver and then its sender were down', async () => {
  const { session } = await stack.api.start(play(['effect', { text: 'hooked' }]), {
    agent: 'careful',
  })
  const asked = await stack.api.event(session, 'approval/asked')
  await stack.api.ok('POST', `/v1/approvals/${asked.data.id}`, { decision: 'deny' })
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
