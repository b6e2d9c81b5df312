import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { patch, script, stalled, startStalled, startTool } from '../fixture/mid-turn.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { ReplicatedServers } from '../fixture/replicated.ts'
import { LOCAL_SERVERS } from '../fixture/servers.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

describe.runIf(LOCAL_SERVERS)(
  'after a failover to a replica that lacks the end of the logs',
  () => {
    let servers: ReplicatedServers
    let stack: Stack
    const runs: Record<string, { id: string; session: string }> = {}
    const send = (session: string, content: string, mode = 'inject') =>
      stack.api.ok('POST', `/v1/sessions/${session}/messages`, { content, mode })
    const lastRequest = (text: string) =>
      stack.model.requests
        .map(({ body }) => JSON.stringify(body.messages))
        .findLast((messages) => messages.includes(text))

    beforeAll(async () => {
      servers = await ReplicatedServers.start()
      stack = await startStack({ servers, patch, script })
      const { api } = stack
      await servers.replicate('async')
      for (const name of ['shorter', 'regrown']) runs[name] = await startStalled(stack, name)
      runs.tool = await api.start(
        play(
          ['effect', { text: 'first', gate: 'first' }],
          ['effect', { text: 'second', gate: 'never' }],
        ),
      )
      await until('the first effect', () => stack.effects().includes('first'))
      for (const name of ['running', 'cancelled']) runs[name] = await startTool(stack, name)
      for (let turn = 1; turn <= 8; turn++) await api.run(`chat ${turn}`, { session: 'chat' })

      await servers.lag()
      for (const name of ['shorter', 'regrown', 'cancelled', 'cancelled', 'running'])
        await send(runs[name].session, 'LOST', 'steer')
      await api.run('LOST', { session: 'chat' })
      stack.open('first')
      await until('the second effect', () => stack.effects().includes('second'))
      await servers.failover()
      await until(
        'the store to be back',
        async () => (await api.send('GET', '/v1/sessions/chat')).status === 200,
      )
    })
    afterAll(() => stack?.stop())

    test('a log that has grown again to the same length is not taken for the old one', async () => {
      await send(runs.regrown.session, 'KEPT')
      stalled.get('stall regrown')?.()
      expect(await stack.api.outcome(runs.regrown.id)).toMatchObject({ reason: 'completed' })
      await stack.api.run('next', { session: runs.regrown.session })
      expect(lastRequest('stall regrown')).toContain('KEPT')
      expect(lastRequest('stall regrown')).not.toContain('LOST')
    })

    test('a cancel ends a turn whose tool would never finish', async () => {
      await stack.api.ok('POST', `/v1/sessions/${runs.cancelled.session}/cancel`, {})
      expect(await stack.api.outcome(runs.cancelled.id)).toMatchObject({ reason: 'cancelled' })
    })

    test('a turn goes on from the log as it now is, with a warning', async () => {
      stalled.get('stall shorter')?.()
      stack.open('running')
      expect(await stack.api.outcome(runs.shorter.id)).toMatchObject({ reason: 'completed' })
      expect(await stack.api.outcome(runs.running.id)).toMatchObject({
        reason: 'completed',
        text: 'running',
      })
      expect(stack.replica('agent-loop').output).toMatch(
        new RegExp(`${runs.shorter.session}.*has lost events`),
      )
    })

    test('a call whose result was lost is not run again', async () => {
      expect((await stack.api.event(runs.tool.session, 'tool/result')).data.code).toBe(
        'TOOL_OUTCOME_UNKNOWN',
      )
      await stack.api.ok('POST', `/v1/sessions/${runs.tool.session}/cancel`, {})
      expect(await stack.api.outcome(runs.tool.id)).toMatchObject({ reason: 'cancelled' })
      expect(stack.effects().filter((effect) => effect === 'first')).toHaveLength(1)
    })

    test("a store does not write over a row that has its cached version, but another store's content", async () => {
      const { session } = await startStalled(stack, 'rewritten')
      const rewrite = `update sessions set updated_at = now() + interval '1 s', title = 'Theirs' where id = $1`
      await stack.query(rewrite, [session])
      await send(session, 'KEPT')
      expect((await stack.api.ok('GET', `/v1/sessions/${session}`)).title).toBe('Theirs')
    })

    test("the model is not shown a lost turn from the gateway's cache", async () => {
      for (let count = 0; count < 10; count++) await send('chat', 'KEPT')
      await stack.api.run('next', { session: 'chat' })
      expect(lastRequest('chat 8')).toContain('KEPT')
      expect(lastRequest('chat 8')).not.toContain('LOST')
    })
  },
)
