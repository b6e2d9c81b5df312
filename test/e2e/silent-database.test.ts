import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { expectInvariants, patch } from '../fixture/mid-turn.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { TcpProxy } from '../fixture/proxy.ts'
import { POOLER } from '../fixture/servers.ts'
import { type Replica, type Stack, startStack } from '../fixture/stack.ts'

describe("when a store's connections to PostgreSQL go silent", () => {
  let stack: Stack
  let proxy: TcpProxy
  let store: Replica
  const readiness = async () => (await fetch(`${store.url}/readyz`)).text()

  beforeAll(async () => {
    stack = await startStack({ patch, processes: [] })
    proxy = await TcpProxy.start(stack.servers.env.DROVER_DATABASE_URL)
    store = await stack.spawn(['session-store'], { DROVER_DATABASE_URL: proxy.url })
    await Promise.all([
      store.ready(),
      stack.start(['api', 'agent-loop', 'llm-gateway', 'tool-executor']),
    ])
  })
  afterEach(() => {
    proxy.heal()
    return store.ready()
  })
  afterAll(async () => {
    await stack?.stop()
    proxy?.stop()
  })

  /** Has turns in a tool, with callers waiting for them, when `fault` strikes. Resolves once all have completed. */
  async function expectTurnsToGoOn(name: string, fault: () => unknown) {
    const texts = Array.from({ length: 8 }, (_, index) => `${name} ${index}`)
    const waiting = texts.map((text) =>
      stack.api.run(play(['effect', { text, gate: name }], ['effect', { text: `${text} again` }])),
    )
    await until('the effects', () => texts.every((text) => stack.effects().includes(text)))
    store.output = ''
    await fault()
    stack.open(name)
    const outcomes = await Promise.all(waiting)
    expect(outcomes.map(({ text }) => text)).toEqual(texts.map((text) => `${text}\n${text} again`))
    await expectInvariants(stack, ...outcomes)
    expect(store.output).toContain('PostgreSQL is unavailable: no answer for')
  }

  test('it opens new ones, if only the old ones are dead', () =>
    expectTurnsToGoOn('old', () => proxy.silenceOpen()))

  // Behind a pooler, the server cannot tell which of the store's connections a statement came from.
  test.skipIf(POOLER)('it notices when only those that it commits on are dead', () =>
    expectTurnsToGoOn('commit', async () => {
      const rows = await stack.query(
        `select client_port from pg_stat_activity where query ~ '^with (written|updated) |^select t|^select \\* from sessions where uid = any'`,
      )
      expect(
        proxy.silenceOpen('both', ({ port }) => rows.some((row) => row.client_port === port)),
      ).toBeGreaterThan(0)
    }),
  )

  test('a commit that lands, but is never acknowledged, is not made twice', () =>
    expectTurnsToGoOn('unheard', () => proxy.silenceOpen('replies')))

  test('it goes unready, and another store takes its sessions and its callers', async () => {
    await expectTurnsToGoOn('all', async () => {
      proxy.silence()
      await stack.start(['session-store'])
    })
    await expect.poll(readiness).toContain('PostgreSQL is unavailable')
    expect(store.output).toContain('this store cannot commit')
  })

  test('another store takes over a session that nobody writes to', async () => {
    const other = stack.replicas.at(-1) as Replica
    await other.kill('SIGTERM')
    const { id, session } = await stack.api.start(play(['effect', { text: 'kept', gate: 'kept' }]))
    await until('the effect', () => stack.effects().includes('kept'))
    const owner = async () =>
      (await stack.query('select keeper from sessions where id = $1', [session]))[0].keeper
    const before = await owner()
    proxy.silence()
    await stack.start(['session-store'])
    await expect.poll(owner).not.toBe(before)
    stack.open('kept')
    expect((await stack.api.outcome(id)).text).toBe('kept')
  })
})
