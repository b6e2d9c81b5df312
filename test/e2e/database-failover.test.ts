import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { expectInvariants, patch, script, stalled, startStalled, startTool } from '../fixture/mid-turn.ts'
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
})
