import { setTimeout as sleep } from 'node:timers/promises'
import { SERVICES } from '@drover/contracts/ids'
import { afterEach, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { obey, play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, type StackOptions, startStack, TEST_TOOLS } from '../fixture/stack.ts'
import { tenantOf } from '../fixture/tenants.ts'

let stack: Stack
afterEach(() => stack?.stop())

async function start(options: StackOptions) {
  stack = await startStack({ ...options, patch: [TEST_TOOLS, ...(options.patch ?? [])] })
  return { noisy: await tenantOf(stack, 'noisy'), quiet: await tenantOf(stack, 'quiet') }
}

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index))
const finish = async (api: Api, runs: { id: string }[]) =>
  expect(
    (await Promise.all(runs.map(({ id }) => api.outcome(id)))).map(({ reason }) => reason),
  ).toEqual(runs.map(() => 'completed'))

/** Holds every reply to a prompt that starts with "hold" until the test lets it go. */
function holdReplies() {
  const held: (() => void)[] = []
  let holding = true
  stack.model.script = (request) =>
    holding && request.prompt.startsWith('hold')
      ? new Promise((resolve) => held.push(() => resolve('Done.')))
      : obey(request)
  const asked = (count: number) =>
    until(`${count} model requests`, () => stack.model.requests.length >= count)
  return {
    asked,
    /** Lets replies go one at a time, and counts how many it takes until the model is sent `prompt`. */
    async releaseUntil(prompt: string) {
      let released = 0
      for (; !stack.model.requests.some((request) => request.prompt === prompt); released++) {
        const before = stack.model.requests.length
        held.shift()!()
        await asked(before + 1)
      }
      return released
    },
    releaseAll() {
      holding = false
      for (const release of held) release()
    },
  }
}

test("a session's queued runs let another tenant's turn in between them", async () => {
  const { noisy, quiet } = await start({ patch: [{ id: 'admission', config: { maxRunning: 2 } }] })
  const model = holdReplies()
  const runs = await Promise.all(
    times(20, (index) => noisy.start('hold', { session: `s${index % 2}` })),
  )
  await model.asked(2)
  const run = await quiet.start('hold quiet')

  expect(await model.releaseUntil('hold quiet')).toBe(1)
  model.releaseAll()
  await finish(quiet, [run])
  await finish(noisy, runs)
})

test("a free slot goes to the other tenant's tool call, whichever store has it, and the queue still counts every call", async () => {
  const { noisy, quiet } = await start({
    patch: [{ id: 'worker', config: { slots: 2 } }],
    processes: [SERVICES, ['session-store']],
  })
  const calls = (session: number) =>
    times(10, (index) => [
      'parallel_effect',
      { text: `${session}-${index}`, gate: `${session}-${index}` },
    ])
  const runs = await Promise.all(times(4, (session) => noisy.start(play(calls(session)))))
  await until('both slots to be busy', () => stack.effects().length === 2)
  const run = await quiet.start(play(['effect', { text: 'quiet' }]))
  await expect
    .poll(async () => (await fetch(`${stack.api.url}/metrics`)).text())
    .toContain('drover_queue_depth{queue="tools-default"} 39')
  // Calls that have hardly waited are taken as they come.
  await sleep(300)

  stack.open(stack.effects()[0])
  await until('the next call', () => stack.effects().length > 2)
  expect(stack.effects()[2]).toBe('quiet')
  await finish(quiet, [run])

  const all = times(4, calls).flatMap((own) => own.map(([, { text }]) => text))
  for (const gate of all) stack.open(gate)
  await finish(noisy, runs)
  expect(stack.effects().toSorted()).toEqual([...all, 'quiet'])
})

test('calls that wait for one workspace hold no slot, and still change it one at a time', async () => {
  const { noisy, quiet } = await start({ patch: [{ id: 'worker', config: { slots: 2 } }] })
  const workspace = 'shared'
  const bash = (command: string) =>
    noisy.start(play(['bash', { command, description: 'Test' }]), { workspace })
  const first = await bash('sleep 600')
  const file = (name: string) => `/v1/sessions/${first.session}/files/${name}`
  await until(
    'the first command',
    async () => (await stack.query('select from workspace_drafts')).length > 0,
  )
  const rest = await Promise.all(
    times(6, () => bash('echo in >> log; sleep 0.02; echo out >> log')),
  )
  for (const { session } of rest) await noisy.event(session, 'tool/call')

  expect((await quiet.run(play(['effect', { text: 'quiet' }]))).text).toBe('quiet')

  await noisy.ok('POST', `/v1/sessions/${first.session}/cancel`)
  await finish(noisy, rest)
  expect(await (await noisy.fetch('GET', file('log'))).text()).toBe('in\nout\n'.repeat(6))
})

const providerLimit = { id: 'model-limits', config: { providers: { openai: { concurrency: 1 } } } }

test.each([
  ["a provider's limit", { patch: [providerLimit] }],
  [
    "a provider's limit, without Redis",
    { patch: [providerLimit], env: { DROVER_REDIS_URL: undefined } },
  ],
  ["a gateway's slots", { patch: [{ id: 'model-calls', config: { slots: 1 } }] }],
])('tenants take turns at %s', async (_, options) => {
  const { noisy, quiet } = await start(options)
  const model = holdReplies()
  const runs = await Promise.all(times(12, () => noisy.start('hold')))
  for (const { session } of runs) await noisy.event(session, 'request/header')
  await model.asked(1)
  const run = await quiet.start('hold quiet')
  await expect
    .poll(
      async () =>
        (await quiet.ok('GET', `/v1/sessions/${run.session}`)).waitingFor?.[0].kind ?? 'model',
    )
    .toBe('model')

  // The gateway has the call, but may not have put it in line yet.
  expect(await model.releaseUntil('hold quiet')).toBeLessThanOrEqual(4)
  model.releaseAll()
  await finish(quiet, [run])
  await finish(noisy, runs)
})

test("model calls that wait for their tenant's limit hold no slot", async () => {
  const { noisy, quiet } = await start({
    patch: [
      { id: 'model-calls', config: { slots: 2 } },
      { id: 'model-limits', config: { tenants: { noisy: { concurrency: 1 } } } },
    ],
  })
  const model = holdReplies()
  const runs = await Promise.all(times(6, () => noisy.start('hold')))
  for (const { session } of runs) await noisy.event(session, 'request/header')

  expect((await quiet.run('Hello')).text).toBe('You said: Hello')
  model.releaseAll()
  await finish(noisy, runs)
})

test('no more subagents run at once than maxParallelToolCalls', async () => {
  const { noisy } = await start({})
  const run = await noisy.run(
    play(times(25, (index) => ['subagent', { description: 'Part', prompt: `Part ${index}` }])),
  )
  let [open, peak] = [0, 0]
  for (const { type } of await noisy.events(run.session)) {
    if (type === 'tool/call') peak = Math.max(peak, ++open)
    if (type === 'tool/result') open--
  }
  expect(peak).toBe(10)
  expect(run.text.split('\n')).toEqual(times(25, (index) => `You said: Part ${index}`))
})
