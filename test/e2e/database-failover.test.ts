import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { query } from '../fixture/database.ts'
import {
  expectInvariants,
  patch,
  script,
  stalled,
  startStalled,
  startTool,
} from '../fixture/mid-turn.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { ReplicatedServers } from '../fixture/replicated.ts'
import { LOCAL_SERVERS } from '../fixture/servers.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

describe.runIf(LOCAL_SERVERS)('a replica of PostgreSQL', () => {
  let servers: ReplicatedServers
  let stack: Stack
  beforeAll(async () => {
    servers = await ReplicatedServers.start()
    stack = await startStack({ servers, patch, script })
  })
  afterAll(() => stack?.stop())

  const readiness = async () => (await fetch(`${stack.api.url}/readyz`)).text()

  async function expectTurnsToSurvive(name: string, fault: () => Promise<unknown>) {
    await servers.replicate('sync')
    const runs = [await startStalled(stack, name), await startTool(stack, name)]
    await fault()
    stalled.get(`stall ${name}`)?.()
    stack.open(name)
    for (const { id } of runs)
      expect(await stack.api.outcome(id)).toMatchObject({ reason: 'completed' })
    await expectInvariants(stack, ...runs)
  }

  test('takes over from a primary that is killed in mid-turn', () =>
    expectTurnsToSurvive('failover', () => servers.failover()))

  test('is moved to after a switchover that leaves the old primary up, and read-only', async () => {
    const old = servers.postgres
    await expectTurnsToSurvive('switchover', async () => {
      await servers.demote()
      await expect.poll(readiness).toContain('read-only')
      await servers.switchover()
    })
    expect(stack.replica('session-store').output).toMatch(/this store cannot commit.*read-only/)
    const connections = `select from pg_stat_activity where application_name = 'drover'`
    await expect.poll(() => query(old.url, connections)).toEqual([])
  })

  test('that is synchronous and silent makes the store unready, and no commit that it lacks counts', async () => {
    await servers.replicate('sync')
    const run = await startTool(stack, 'unreplicated')
    await servers.lag()
    stack.open('unreplicated')
    await expect.poll(readiness).toContain('they wait for a synchronous replica')
    await servers.failover()
    expect((await stack.api.outcome(run.id)).text).toBe('unreplicated')
    await expectInvariants(stack, run)
  })

  test('that lacks the result of a command lacks its files too, so it takes effect once', async () => {
    await servers.replicate('async')
    const append = (line: string): [string, object] => [
      'bash',
      { command: `echo ${line} >> log`, description: 'Append' },
    ]
    const { id, session } = await stack.api.start(
      play(append('kept'), ['effect', { text: 'files', gate: 'files' }], append('redone')),
    )
    await until('the effect', () => stack.effects().includes('files'))
    await servers.lag()
    stack.open('files')
    await stack.api.outcome(id)
    await servers.failover()
    expect(await stack.api.outcome(id)).toMatchObject({
      reason: 'completed',
      text: expect.stringContaining('TOOL_OUTCOME_UNKNOWN'),
    })
    const log = await stack.api.fetch('GET', `/v1/sessions/${session}/files/log`)
    expect(await log.text()).toBe('kept\nredone\n')
  })

  test('that lacks the latest events does not leave a follower waiting for the end of a turn', async () => {
    await servers.replicate('async')
    const { id, session } = await stack.api.start(
      play(
        ['effect', { text: 'kept', gate: 'kept' }],
        ['echo', { text: 'lost' }],
        ['effect', { text: 'lost', gate: 'never' }],
      ),
    )
    await until('the first effect', () => stack.effects().includes('kept'))
    const stream = await stack.api.follow(session)
    onTestFinished(stream.close)
    await servers.lag()
    stack.open('kept')
    await until(
      'the last call to be claimed',
      () => stream.items.filter(({ type }) => type === 'tool/start').length === 2,
    )
    const seen = stream.items.findLast(({ seq }) => seq).seq
    await servers.failover()
    await until(
      'a cancel',
      async () => (await stack.api.send('POST', `/v1/sessions/${session}/cancel`)).status < 300,
    )
    await stack.api.outcome(id)
    const end = await stack.api.event(session, 'turn/end')
    expect(end.seq).toBeLessThanOrEqual(seen)
    await expect.poll(() => stream.items.at(-1)).toMatchObject(end)
  })
})
