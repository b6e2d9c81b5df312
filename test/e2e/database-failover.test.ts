import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { query } from '../fixture/database.ts'
import { expectInvariants, patch, script, stalled, startStalled, startTool } from '../fixture/mid-turn.ts'
import { ReplicatedServers } from '../fixture/replicated.ts'
import { LOCAL_SERVERS, type Server } from '../fixture/servers.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

describe.runIf(LOCAL_SERVERS)('a replica of PostgreSQL', () => {
  let servers: ReplicatedServers
  let stack: Stack
  beforeAll(async () => {
    servers = await ReplicatedServers.start()
    stack = await startStack({ servers, patch, script })
  })
  afterAll(() => stack?.stop())

  async function expectTurnsToSurvive(name: string, fault: () => Promise<unknown>) {
    await servers.replicate('sync')
    const runs = [await startStalled(stack, name), await startTool(stack, name)]
    await fault()
    stalled.get(`stall ${name}`)?.()
    stack.open(name)
    for (const { id } of runs) expect(await stack.api.outcome(id)).toMatchObject({ reason: 'completed' })
    await expectInvariants(stack, ...runs)
  }

  test('takes over from a primary that is killed in mid-turn', () => expectTurnsToSurvive('failover', () => servers.failover()))

  test('is moved to after a switchover that leaves the old primary up, and read-only', async () => {
    let old: Server | undefined
    await expectTurnsToSurvive('switchover', async () => (old = await servers.switchover()))
    expect(stack.replica('session-store').output).toMatch(/this store cannot commit.*read-only/)
    const connections = `select from pg_stat_activity where application_name = 'drover'`
    await expect.poll(() => query(old?.url ?? '', connections)).toEqual([])
  })

  test('that is synchronous and silent makes the store unready, and no commit that it lacks counts', async () => {
    await servers.replicate('sync')
    const run = await startTool(stack, 'unreplicated')
    await servers.lag()
    stack.open('unreplicated')
    const readiness = async () => (await fetch(`${stack.api.url}/readyz`)).text()
    await expect.poll(readiness).toContain('they wait for a synchronous replica')
    await servers.failover()
    expect((await stack.api.outcome(run.id)).text).toBe('unreplicated')
    await expectInvariants(stack, run)
  })
})
