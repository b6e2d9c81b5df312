import { setTimeout as sleep } from 'node:timers/promises'
import { SERVICES } from '@drover/contracts/ids'
import pg from 'pg'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { expectInvariants, patch, SILENCE_MS, startTool } from '../fixture/mid-turn.ts'
import { play, startModel } from '../fixture/model.ts'
import { NatsClient } from '../fixture/nats.ts'
import { until } from '../fixture/processes.ts'
import { startServers } from '../fixture/servers.ts'
import { Stack } from '../fixture/stack.ts'

describe('a turn finishes when a server is lost', () => {
  let stack: Stack
  let bus: NatsClient
  const readiness = async () => (await fetch(`${stack.replica('api').url}/readyz`)).text()
  const unready = (why: string) =>
    until(why, async () => (await readiness().catch(() => '')).includes(why))

  beforeAll(async () => {
    const limits = { id: 'admission', config: { perTenant: { running: 2, backlog: 1 } } }
    stack = new Stack(await startServers(), await startModel(), { patch: [...patch, limits] })
  })
  afterEach(() => bus?.nc.close())
  afterAll(() => stack?.stop())

  test('before the services have started', async () => {
    const { nats, postgres, redis } = stack.servers
    await Promise.all([nats.stop(), postgres.stop(), redis.stop()])
    const replica = await stack.spawn(SERVICES)
    await unready('NATS')
    await nats.start()
    await until('NATS to be found', async () => !(await readiness()).includes('NATS'))
    await unready('PostgreSQL')
    await postgres.start()
    await replica.ready()
    expect((await stack.api.run('no Redis')).reason).toBe('completed')
    await redis.start()
  })

  test('for longer than a worker may be silent, and the real result is kept', async () => {
    const { nats, postgres } = stack.servers
    const run = await startTool(stack, 'outlived')
    await postgres.stop()
    await unready('api: no session-store')
    await nats.stop()
    await unready('NATS')
    const [refused] = await Promise.all([
      stack.api.send('POST', '/v1/runs', { content: 'refused' }),
      sleep(SILENCE_MS),
    ])
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1'])
    await Promise.all([nats.start(), postgres.start()])
    await stack.replica('api').ready()
    expect((await stack.api.run('back')).reason).toBe('completed')
    stack.open('outlived')
    expect((await stack.api.outcome(run.id)).text).toBe('outlived')
  })

  test('in the middle of its commits', async () => {
    const db = new pg.Client(stack.servers.postgres.url)
    await db.connect()
    const steps = Array.from({ length: 8 }, (_, step): any => ['effect', { text: `cut ${step}` }])
    const run = await stack.api.start(play(...steps))
    for (let cuts = 0; cuts < 10; cuts++, await sleep(10))
      await db.query(
        `select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'drover'`,
      )
    await db.end()
    expect((await stack.api.outcome(run.id)).text.split('\n')).toEqual(
      steps.map(([, { text }]) => text),
    )
    await expectInvariants(stack, run)
  })

  test('while its consumers vanish and its queues hold rubbish', async () => {
    bus = await NatsClient.connect(stack.servers.nats.url)
    const manager = await bus.manager()
    for (const queue of ['wake', 'model', 'tools-default']) {
      await manager.consumers.delete('DROVER_WORK', `main-${queue}`)
      for (const rubbish of ['{', '{}', 'null'])
        await manager.jetstream().publish(`drover.work.main.${queue}.default.s`, rubbish)
    }
    expect((await stack.api.run(play(['echo', { text: 'through' }]))).text).toBe('through')
    await until(
      'the queues to empty',
      async () => (await manager.streams.info('DROVER_WORK')).state.messages === 0,
    )
  })

  test('although later callers get 429', async () => {
    await until(
      'earlier turns to leave',
      async () => (await stack.api.ok('GET', '/v1/sessions?state=running')).items.length === 0,
    )
    const runs: { id: string; session: string }[] = []
    const refused = await until('a refusal', async () => {
      const content = play(['effect', { text: `load ${runs.length}`, gate: 'load' }])
      const reply = await stack.api.send(
        'POST',
        '/v1/runs',
        { content },
        { prefer: 'respond-async' },
      )
      if (reply.status === 202) runs.push(reply.body)
      return reply.status !== 202 && reply
    })
    expect([refused.status, refused.body.code, refused.headers.get('retry-after')]).toEqual([
      429,
      'OVERLOADED',
      '1',
    ])
    stack.open('load')
    await Promise.all(runs.map(({ id }) => stack.api.outcome(id)))
    await expectInvariants(stack, ...runs)
  })
})
