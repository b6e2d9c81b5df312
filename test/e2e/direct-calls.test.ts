import { afterAll, beforeAll, expect, test } from 'vitest'
import { expectInvariants } from '../fixture/mid-turn.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { APART, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack
beforeAll(async () => {
  const guarded = {
    id: 'guarded',
    name: 'drover-harness/agent',
    config: { tools: { ask: ['effect'] } },
  }
  stack = await startStack({ processes: APART, patch: [TEST_TOOLS, { insert: [guarded] }] })
})
afterAll(() => stack?.stop())

let texts = 0
const quickCalls = (count: number) =>
  play(...Array.from({ length: count }, () => ['effect', { text: `${++texts}` }]))

const parallelCalls = (count: number) =>
  play(Array.from({ length: count }, () => ['parallel_effect', { text: `${++texts}` }]))

/** A turn of 20 quick calls takes 61 commits or more without the short cuts. */
async function runUntilShort() {
  return until('a turn with about two commits a step', async () => {
    const run = await stack.api.run(quickCalls(20))
    const [{ version }] = await stack.query('select version from sessions where id = $1', [
      run.session,
    ])
    return version < 55 && run
  })
}

test('a step of a quick at-most-once tool takes two commits, and logs what any other does', async () => {
  const run = await runUntilShort()
  const types = (await stack.api.events(run.session)).map(({ type }) => type).join(' ')
  const step = 'assistant/message tool/call tool/start tool/result step/end step/start '
  expect(types).toContain(step.repeat(20))
  await expectInvariants(stack, run)
})

test('results that share a commit each keep their own text, whatever it holds', async () => {
  const odd = ['', 'é', '€€€', '😀', '\0', '\ud800', '"\\\n', 'x'.repeat(20_000)]
  const run = await stack.api.run(play(odd.map((text) => ['echo', { text: `<${text}>` }])))
  const results = await stack.api.events(run.session, 'tool/result')
  const inOrder = results.toSorted((a, b) => a.data.callId.localeCompare(b.data.callId))
  expect(inOrder.map(({ data }) => data.content)).toEqual(odd.map((text) => `<${text}>`))
})

test("a call that needs an approval is not claimed on the strength of another agent's", async () => {
  const busy = runUntilShort()
  const { session } = await stack.api.start(quickCalls(1), { agent: 'guarded' })
  await Promise.all([busy, stack.api.event(session, 'approval/asked')])
  expect(await stack.api.events(session, 'tool/start')).toEqual([])
})

test.each([
  ['kill -9 of the store', () => replace('session-store', 'SIGKILL')],
  ['SIGTERM of the worker', () => replace('tool-executor', 'SIGTERM')],
  ['kill -9 of NATS', () => restartNats],
])('no claimed call is lost or repeated by %s', async (_, prepare) => {
  const fault = await prepare()
  let isOver = false
  const runs = []
  const callers = Array.from({ length: 4 }, async (_, caller) => {
    const calls = caller % 2 ? parallelCalls : quickCalls
    while (!isOver) {
      const { id } = await stack.api.start(calls(10)).catch(() => ({}))
      if (id) runs.push(await until('an outcome', () => stack.api.outcome(id).catch(() => false)))
    }
  })
  await until('some turns', () => runs.length >= 4)
  await fault()
  isOver = true
  await Promise.all(callers)
  for (const { session } of runs) {
    const results = await stack.api.events(session, 'tool/result')
    expect(results.map(({ data }) => data.code)).toEqual(Array(10).fill(undefined))
  }
  await expectInvariants(stack, ...runs)
})

/** Starts another replica, and returns the function that ends the first. */
async function replace(service, signal) {
  const old = stack.replica(service)
  await stack.start([service])
  return () => old.kill(signal)
}

async function restartNats() {
  await stack.servers.nats.stop('SIGKILL')
  await stack.servers.nats.start()
}
