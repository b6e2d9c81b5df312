import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  const insert = ['notes', 'notes-route'].map((id) => ({
    id,
    name: join(import.meta.dirname, `plugins/${id}.ts`),
  }))
  stack = await startStack({
    patch: [{ insert }],
    processes: [
      ['session-store'],
      ['session-store'],
      ['api', 'agent-loop', 'llm-gateway', 'tool-executor'],
    ],
  })
})
afterAll(() => stack?.stop())

const tenant = 'default'
/** The route does not retry, and `api` may still list a store that a test has killed. */
async function change(body: object) {
  const reply = await until('a store', async () => {
    const reply = await stack.api.send('POST', '/v1/notes', body)
    return reply.status === 503 ? undefined : reply
  })
  expect(reply).toMatchObject({ status: 200 })
  return reply.body
}
const job = (payload: object, more: object = {}) => ({ kind: 'notes', tenant, payload, ...more })
const runsOf = (text: string) => stack.effects().filter((line) => line === text).length
const hasRun = (text: string, times = 1) => until(text, () => runsOf(text) >= times)
const noJobs = () =>
  expect.poll(() => stack.query("select payload from jobs where kind = 'notes'")).toEqual([])
const notes = async () =>
  (await stack.query('select text from notes order by text')).map(({ text }) => text)

describe('a job', () => {
  test('exists only if the transaction that adds it commits', async () => {
    const body = { note: { tenant, text: 'undone' }, jobs: [job({ text: 'undone' })], fail: true }
    expect((await stack.api.send('POST', '/v1/notes', body)).status).toBe(409)
    await change({ jobs: [job({ text: 'committed' })] })
    await hasRun('committed')
    await noJobs()
    expect([runsOf('undone'), await notes()]).toEqual([0, []])
  })

  test('can commit with events', async () => {
    await stack.api.run('Hello', { session: 'chat' })
    await hasRun('chat ended a turn')
  })

  test('is replaced or cancelled by its key', async () => {
    const due = Date.now() + 3_600_000
    await change({ jobs: ['a', 'b'].map((key) => job({ text: 'never' }, { key, due })) })
    await change({ jobs: [job({ text: 'replacement' }, { key: 'a' })] })
    expect(await change({ cancel: 'b' })).toEqual({ cancelled: true })
    expect(await change({ cancel: 'b' })).toEqual({ cancelled: false })
    await noJobs()
    expect([runsOf('never'), runsOf('replacement')]).toEqual([0, 1])
  })

  test('that replaces a running one outlives it, and stops it from recurring', async () => {
    await change({ jobs: [job({ text: 'old', gate: 'old', repeats: 1 }, { key: 'c' })] })
    await hasRun('old')
    await change({ jobs: [job({ text: 'new' }, { key: 'c', due: Date.now() + 1500 })] })
    stack.open('old')
    await hasRun('new')
    expect(runsOf('old')).toBe(1)
  })

  test('can recur under one key', async () => {
    await change({ jobs: [job({ text: 'tick', repeats: 2 }, { key: 'd' })] })
    await noJobs()
    expect(runsOf('tick')).toBe(3)
  })

  test('needs a tenant', async () => {
    const jobs = [job({ text: 'never' }, { tenant: '' })]
    expect((await stack.api.send('POST', '/v1/notes', { jobs })).status).toBe(500)
    await noJobs()
  })

  test('survives the death of every store, whether it was waiting or running', async () => {
    await change({ jobs: [job({ text: 'running', gate: 'killed' })] })
    await hasRun('running')
    await change({ jobs: [job({ text: 'waiting' }, { due: Date.now() + 2000 })] })
    const stores = stack.replicas.filter(({ services }) => services.includes('session-store'))
    await Promise.all(stores.map((store) => store.kill()))
    expect(runsOf('waiting')).toBe(0)
    stack.open('killed')
    await stack.start(['session-store'])
    await Promise.all([hasRun('running', 2), hasRun('waiting')])
    await noJobs()
  })
})

describe("a plugin's table", () => {
  test("loses a session's rows and timers, or an owner's, when they are erased", async () => {
    const alice = stack.api.as('alice')
    await Promise.all(['gone', 'kept'].map((session) => stack.api.run('Hello', { session })))
    await alice.run('Hello', { session: 'hers' })
    const due = Date.now() + 3_600_000
    for (const { id, uid } of await stack.query("select id, uid from sessions where id <> 'chat'"))
      await change({
        note: { tenant, session: uid, text: id },
        jobs: [job({ text: id }, { uid, key: id, due })],
      })
    for (const name of ['alice', 'bob'])
      await change({ note: { tenant, owner: `user:${name}`, text: name } })

    await stack.api.ok('DELETE', '/v1/sessions/gone')
    await stack.api.ok('DELETE', '/v1/users/user:alice')
    expect(await notes()).not.toContain('alice')
    await expect.poll(notes).toEqual(['bob', 'kept'])
    await expect
      .poll(() => stack.query("select key from jobs where kind = 'notes'"))
      .toEqual([{ key: 'kept' }])
    expect([runsOf('gone began at 1'), runsOf('hers began at 1')]).toEqual([1, 1])
  })

  test('is UNAVAILABLE during an outage', async () => {
    await stack.servers.postgres.stop()
    const note = { tenant, text: 'after the outage' }
    expect((await stack.api.send('POST', '/v1/notes', { note })).body.code).toBe('UNAVAILABLE')
    await stack.servers.postgres.start()
    await until('a write', async () => (await stack.api.fetch('POST', '/v1/notes', { note })).ok)
  })
})

describe("a plugin's migrations", () => {
  const PIN = 'alter table notes add column pinned boolean'
  /** `null` stands for the plugin's first migration. */
  const spawn = (...migrations: (string | null)[]) =>
    stack.spawn(['session-store'], { NOTES_MIGRATIONS: JSON.stringify(migrations) })
  const applied = () =>
    stack.query(
      "select plugin, number from plugin_migrations where plugin = 'notes' order by number",
    )

  async function refusal(...migrations: (string | null)[]): Promise<string> {
    const store = await spawn(...migrations)
    expect(await store.exited).toBe(1)
    return store.output
  }

  test('are applied once by replicas that start together', async () => {
    expect(await applied()).toEqual([{ plugin: 'notes', number: 1 }])
  })

  test('are applied all or not at all', async () => {
    expect(await refusal(null, PIN, 'drop table absent')).toMatch(/tables of .*notes.*absent/)
    expect(await applied()).toHaveLength(1)
    await (await spawn(null, PIN)).ready()
    expect(await applied()).toHaveLength(2)
  })

  test('may not be removed or changed once applied', async () => {
    expect(await refusal(null)).toMatch(/Run the newer version of the plugin/)
    expect(await refusal(null, `${PIN} not null`)).toMatch(/migration 2 has changed/)
  })
})
