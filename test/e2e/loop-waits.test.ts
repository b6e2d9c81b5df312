import { afterAll, beforeAll, expect, test } from 'vitest'
import { obey } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

const HOOKS = `export const service = 'agent-loop'
  export function apply(ctx) {
    ctx.on('agent/pre-step', (step, next) => (step.messages[0]?.content === 'hang in a hook' ? new Promise(() => {}) : next()))
    ctx.on('agent/request-error', ({ error }, next) => {
      if (error.status === 400) throw new Error('a bug in the listener')
      return next()
    })
  }`
const REPLIES = {
  'hang in the model': { hold: new Promise(() => {}) },
  'retry soon': { status: 429, headers: { 'retry-after': '25' } },
  'retry later': { status: 429, headers: { 'retry-after': '100' } },
  refuse: { status: 400 },
}

let stack: Stack

beforeAll(async () => {
  const insert = [
    { id: 'hooks', name: './hooks.ts' },
    { id: 'trainer', name: 'drover-harness/agent', config: { pool: 'gpu' } },
  ]
  stack = await startStack({
    files: { 'hooks.ts': HOOKS },
    patch: [{ insert }],
    env: { DROVER_POOL: 'default' },
    script: (request) => REPLIES[request.prompt] ?? obey(request),
    processes: [['session-store', 'agent-loop', 'tool-executor', 'api'], ['llm-gateway']],
  })
})
afterAll(() => stack?.stop())

const expectSession = (session: string, expected: object) =>
  expect
    .poll(() => stack.api.ok('GET', `/v1/sessions/${session}`), { timeout: 60_000 })
    .toMatchObject(expected)

test.each([
  ['hang in a hook', { kind: 'hook', name: 'agent/pre-step' }],
  ['hang in the model', { kind: 'model', name: 'openai/scripted' }],
  ['retry soon', { kind: 'retry' }],
  ['retry later', { kind: 'retry' }],
])('a turn that is told to %s says what it waits for', async (prompt, wait) => {
  await expectSession((await stack.api.start(prompt)).session, { waitingFor: [wait] })
})

test("a listener that throws on a provider's failure is logged, and the run has both errors", async () => {
  expect((await stack.api.run('refuse')).error).toEqual({
    code: 'BAD_REQUEST',
    message: expect.stringMatching(/scripted failure.*agent\/request-error: a bug in the listener/),
  })
  await until('the log line', () =>
    /a bug in the listener.*a listener on agent\/request-error failed/.test(
      stack.replica('agent-loop').output,
    ),
  )
})

test('a turn whose pool has never run is released, can be cancelled, and goes on once the pool starts', async () => {
  const [kept, cancelled] = await Promise.all(
    [1, 2].map(() => stack.api.start('hi', { agent: 'trainer' })),
  )
  for (const { session } of [kept, cancelled])
    await expectSession(session, { state: 'waiting', waitingFor: [{ kind: 'pool', name: 'gpu' }] })
  await stack.api.ok('POST', `/v1/sessions/${cancelled.session}/cancel`, {})
  expect(await stack.api.outcome(cancelled.id)).toMatchObject({ reason: 'cancelled' })
  await stack.spawn(['tool-executor'], { DROVER_POOL: 'gpu' })
  expect(await stack.api.outcome(kept.id)).toMatchObject({ text: 'You said: hi' })
})

test('a turn with no gateway says so', async () => {
  await stack.replica('llm-gateway').kill()
  await expectSession((await stack.api.start('hi')).session, { waitingFor: [{ kind: 'gateway' }] })
})
