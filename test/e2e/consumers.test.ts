import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { SERVICES } from '@drover/contracts/ids'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { play } from '../fixture/model.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack

const audit = { insert: [{ id: 'audit', name: join(import.meta.dirname, 'plugins/audit.ts') }] }

beforeAll(async () => {
  const processes = [
    SERVICES.filter((service) => service !== 'llm-gateway'),
    ['llm-gateway'],
    ['llm-gateway'],
  ] as const
  stack = await startStack({ patch: [TEST_TOOLS, audit], processes })
})
afterAll(() => stack?.stop())

function written(name: string): any[] {
  const file = join(stack.dir, `${name}.jsonl`)
  return existsSync(file)
    ? readFileSync(file, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    : []
}

const audited = (session: string) => written('audit').filter((event) => event.session === session)
const firstDeliveries = (session: string) => [
  ...new Map(audited(session).map((event) => [event.seq, event])).values(),
]
const caughtUp = async (session: string) =>
  expect.poll(() => firstDeliveries(session)).toEqual(await stack.api.events(session))

test('replicas share the work, and each session arrives whole and in order', async () => {
  const runs = Array.from({ length: 70 }, (_, index) =>
    stack.api.run(play(['echo', { text: `${index}` }])),
  )
  const { session: large } = await stack.api.run('x'.repeat(1_200_000))
  for (const { session } of await Promise.all(runs)) await caughtUp(session)
  await caughtUp(large)
})

test('a fork does not bring its inherited events again', async () => {
  const { session } = await stack.api.run('hello')
  const { id } = await stack.api.ok('POST', `/v1/sessions/${session}/fork`, {})
  await expect.poll(() => firstDeliveries(id).map(({ type }) => type)).toEqual(['session/forked'])
})

test('a listener that throws gets the event again, and holds up only that session', async () => {
  await stack.api.run('hello', { session: 'stuck' })
  await expect.poll(() => written('failures')).toContainEqual({ attempt: 2 })
  await caughtUp((await stack.api.run('hello')).session)
  expect(firstDeliveries('stuck').map(({ seq }) => seq)).toEqual([1, 2])
  stack.open('mended')
  await caughtUp('stuck')
})

test('what happened while it was away reaches it after JetStream is wiped, and a new consumer can start from now', async () => {
  const { session } = await stack.api.run('before')
  await caughtUp(session)
  const gateways = stack.replicas.filter(({ services }) => services.includes('llm-gateway'))
  expect(await Promise.all(gateways.map((replica) => replica.kill('SIGTERM')))).toEqual([0, 0])
  const before = written('audit').length
  await stack.api.ok('POST', `/v1/sessions/${session}/messages`, {
    content: 'meanwhile',
    mode: 'inject',
  })
  await stack.api.ok('POST', '/v1/sessions', { id: 'unseen' })

  await stack.replica('session-store').kill()
  await stack.servers.nats.stop()
  stack.servers.nats.wipe()
  await stack.servers.nats.start()
  stack.open('late')
  await stack.start(SERVICES)
  await caughtUp(session)
  await caughtUp('unseen')
  // It went on from its cursors. Only what it had not yet reported may come twice.
  expect(written('audit').length - before).toBeLessThan(before / 10)

  await stack.api.run('after', { session })
  await expect.poll(() => written('endings')).toEqual([{ id: session, tenant: 'default', turn: 2 }])
})
