import { SERVICES } from '@drover/contracts/ids'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { obey, play } from '../fixture/model.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  const agent = (id: string, config: object) => ({ id, name: 'drover-harness/agent', config })
  stack = await startStack({
    processes: [
      ['session-store', 'api'],
      ...SERVICES.filter((name) => name !== 'session-store' && name !== 'api').map((name) => [
        name,
      ]),
    ],
    patch: [
      TEST_TOOLS,
      { insert: [agent('careful', { tools: { ask: ['effect'] } })] },
      { id: 'admission', config: { maxRunning: 1 } },
      { id: 'stalled-turns', config: { afterSeconds: 0.5 } },
    ],
  })
})
afterAll(() => stack?.stop())

const waitingFor = ({ session }) =>
  expect.poll(async () => (await stack.api.ok('GET', `/v1/sessions/${session}`)).waitingFor)
const metrics = () => expect.poll(async () => (await fetch(`${stack.api.url}/metrics`)).text())
const callId = 'c1_1_1'

test('a session says that it waits for the model, for admission, for an approval or for its tool', async () => {
  const reply = Promise.withResolvers<string>()
  stack.model.script = (request) => (request.prompt === 'Think' ? reply.promise : obey(request))
  const thinking = await stack.api.start('Think')
  await waitingFor(thinking).toEqual([{ kind: 'model', name: 'openai/scripted' }])

  const run = await stack.api.start(play(['effect', { text: 'done', gate: 'gate' }]), {
    agent: 'careful',
  })
  await waitingFor(run).toEqual([{ kind: 'admission' }])
  reply.resolve('Done.')
  await waitingFor(thinking).toEqual([])
  await waitingFor(run).toEqual([{ kind: 'approval', callId }])

  const { data } = await stack.api.event(run.session, 'approval/asked')
  await stack.api.ok('POST', `/v1/approvals/${data.id}`, { decision: 'allow' })
  await waitingFor(run).toEqual([{ kind: 'tool', callId }])
  stack.open('gate')
  await waitingFor(run).toEqual([])
})

test.each([
  ['tool-executor', { kind: 'worker', name: 'default', callId }],
  ['llm-gateway', { kind: 'gateway' }],
  ['agent-loop', { kind: 'loop' }],
] as const)('with no %s, the session, a metric and the log all say so', async (service, wait) => {
  await stack.replica(service).kill('SIGTERM')
  const run = await stack.api.start(play(['echo', { text: 'done' }]))
  await waitingFor(run).toEqual([wait])
  await metrics().toContain(`drover_stalled_turns{waiting_for="${wait.kind}"} 1`)
  await expect
    .poll(() => stack.replica('session-store').output)
    .toContain(`"waitingFor":"${wait.kind}"`)

  await stack.start([service])
  expect((await stack.api.outcome(run.id)).text).toBe('done')
  await metrics().toContain(`drover_stalled_turns{waiting_for="${wait.kind}"} 0`)
})
