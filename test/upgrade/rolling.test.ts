import { globSync } from 'node:fs'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { jetstreamManager } from '@nats-io/jetstream'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { check } from '../chaos/invariants.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Deployment, type Server, startDeployment } from './deployment.ts'
import { bash } from './history.ts'
import { Load } from './load.ts'
import { CURRENT, describeReleases } from './releases.ts'
import { filesOf } from './survey.ts'

const patch = [
  { insert: [{ id: 'builder', name: 'drover-harness/agent', config: { pool: 'builds' } }] },
]

/** One story, in order: each test is a stage of the upgrade, and callers keep starting runs throughout. */
await describeReleases('a rolling upgrade from', (old) => {
  let deployment: Deployment
  let load: Load
  let alice: string
  const before = {} as Record<'api' | 'store' | 'loop' | 'worker', Server>
  const after = {} as Record<'others' | 'store', Server>

  /** Waits until a run over HTTP and one over NATS, both started from now on, have had both their effects. */
  async function expectProgress() {
    const marks = [load.byHttp, load.byBus].map((runs) => [runs, runs.length] as const)
    const started = () => marks.map(([runs, mark]) => runs.slice(mark))
    await until(
      () =>
        `runs to go on, of ${started()
          .map(({ length }) => length)
          .join(' over HTTP and ')} over NATS`,
      () => {
        if (load.failure) throw load.failure
        const effects = new Set(deployment.stack.effects())
        return started().every((runs) => runs.some(({ id }) => effects.has(`${id} b`)))
      },
    )
  }

  beforeAll(async () => {
    deployment = await startDeployment({ patch })
    alice = await deployment.tokenOf('alice')
    const start = (...services: string[]) =>
      deployment.start(old, services, { DROVER_DRAIN_SECONDS: '1' })
    ;[before.api, before.store, before.loop, before.worker] = await Promise.all([
      start('api'),
      start('session-store'),
      start('agent-loop', 'llm-gateway'),
      start('tool-executor'),
    ])
    load = new Load([before.api.api(alice)], deployment.nats)
  })
  afterAll(async () => {
    await load?.stop().catch(() => {})
    await deployment?.stop()
  })

  test('leaves the old version at work until a new store is there', async () => {
    const services = ['api', 'agent-loop', 'llm-gateway', 'tool-executor']
    after.others = await deployment.serve(CURRENT, services, { DROVER_POOL: 'default' })
    await after.others.until('it to start', () => after.others.output.includes('"started"'))
    expect((await after.others.api().fetch('GET', '/readyz')).status).toBe(503)
    await expectProgress()
    expect((await before.api.api().ok('GET', '/v1/fleet')).replicas).toHaveLength(5)
  })

  test('makes the new processes ready, and takes the results of the calls that an old worker is running', async () => {
    const { stack } = deployment
    const api = before.api.api()
    await api.start(play(['effect', { text: 'held', gate: 'gate' }]), {
      id: 'held',
      session: 'held',
    })
    await api.start(
      bash('touch begun; until [ -e go ]; do sleep 0.05; done; touch late; seq 30000'),
      {
        id: 'large',
        session: 'large',
      },
    )
    await until('the effect', () => stack.effects().includes('held'))
    await until(
      'the command',
      async () => (await api.fetch('GET', '/v1/sessions/large/files/begun')).ok,
    )

    // The old api is still receiving this upload when the database is migrated.
    const body = new PassThrough()
    body.write('sent ')
    const uploading = fetch(`${api.url}/v1/sessions/large/files/go`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${api.key}` },
      body,
      duplex: 'half',
    })
    const drafts = join(stack.env.DROVER_WORKSPACES!, '*/*/*/files/.drover-*')
    await until('the upload', () => globSync(drafts).length > 0)

    const connections = "select pid from pg_stat_activity where application_name = 'drover'"
    const oldPids = (await stack.query(connections)).map(({ pid }) => pid)
    after.store = await deployment.start(CURRENT, ['session-store'])
    // Their prepared statements would now fail with an error that an old store passes on as a 500.
    expect(await stack.query(`${connections} and pid = any($1)`, [oldPids])).toEqual([])
    await after.others.ready()
    load.apis = [before.api.api(alice), after.others.api(alice)]

    const upgraded = after.others.api()
    await upgraded.start(play(['effect', { text: 'built' }]), {
      id: 'built',
      session: 'built',
      agent: 'builder',
    })
    stack.open('gate')
    await upgraded.ok('PUT', '/v1/sessions/large/files/new', '', { 'content-type': 'text/plain' })
    expect(await filesOf(upgraded, 'large')).toMatchObject([{ path: 'begun' }, { path: 'new' }])
    body.end('late')
    expect((await uploading).status).toBe(200)
    expect((await upgraded.event('held', 'tool/result')).data).toMatchObject({
      isError: false,
      content: 'held',
    })
    expect((await upgraded.event('large', 'tool/result')).data).toMatchObject({
      isError: false,
      spill: {},
    })
  })

  test('keeps what an old worker and an old api wrote after the migration', async () => {
    const api = after.others.api()
    expect((await api.run(bash('ls; cat go'), { session: 'large' })).text).toBe(
      'begun\ngo\nlate\nnew\nsent late',
    )
  })

  test("shows nobody a new session through an old api, and keeps an old worker out of its owner's workspace", async () => {
    const owner = after.others.api(alice)
    await owner.start(play(['write', { file_path: 'diary', content: 'secret' }]), {
      id: 'diary',
      session: 'diary',
      workspace: 'home',
    })
    const bob = before.api.api(await deployment.tokenOf('bob'))
    const paths = ['/v1/sessions', '/v1/sessions/diary/events', '/v1/runs/diary']
    expect(
      await Promise.all(paths.map(async (path) => (await bob.send('GET', path)).status)),
    ).toEqual([503, 503, 503])
    await owner.outcome('diary')
    expect(await (await owner.fetch('GET', '/v1/sessions/diary/files/diary')).text()).toBe('secret')
  })

  test('finishes turns while every old process still runs', async () => {
    await expectProgress().finally(() => load.stop())
    expect(Object.values(before).every(({ alive }) => alive)).toBe(true)
  })

  test('keeps a call for as long as its pool has only old workers', async () => {
    const manager = await jetstreamManager(deployment.nats.nc)
    await expect
      .poll(() => manager.consumers.info('DROVER_WORK', 'main-tools-builds'))
      .toMatchObject({ num_pending: 1, num_waiting: 0 })
    await deployment.start(CURRENT, ['tool-executor'], { DROVER_POOL: 'builds' })
    expect((await after.others.api().event('built', 'tool/result')).data).toMatchObject({
      isError: false,
      content: 'built',
    })
  })

  test('has lost and repeated nothing once the old processes have stopped', async () => {
    const { stack, nats } = deployment
    await Promise.all(Object.values(before).map((server) => server.kill('SIGTERM')))
    const logs = new Map<string, any[]>()
    // Alice can read her runs only if each was given to her, including those that began as the migrations did.
    for (const [runs, api] of [
      [load.byHttp, after.others.api(alice)],
      [load.byBus, after.others.api()],
    ] as const) {
      for (const { id } of runs) {
        expect(await api.outcome(id)).toMatchObject({
          reason: 'completed',
          text: `${id} a\n${id} b`,
        })
        logs.set(id, await api.events(id))
      }
    }
    const answered = async () => Map.groupBy(await nats.replies('*'), ({ status }) => status)
    await expect
      .poll(async () => new Set((await answered()).get('finished')?.map(({ id }) => id)).size)
      .toBe(load.byBus.length)
    expect((await answered()).get('rejected')).toBeUndefined()

    const accepted = [...load.byHttp, ...load.byBus]
    const minimum = { turns: accepted.length, effects: 2 * accepted.length }
    const violations = async () => {
      const stream = (await nats.read('DROVER_EVENTS', 'drover.events.>')).filter(({ session }) =>
        logs.has(session),
      )
      return check({
        logs,
        accepted,
        effects: stack.effects(),
        unsafe: ['effect'],
        stream,
        minimum,
      })
    }
    await expect.poll(violations, { interval: 500 }).toEqual([])
    expect(new Set(stack.effects()).size).toBe(stack.effects().length)
  })

  test('cannot be rolled back: an old store does not start', async () => {
    const store = await deployment.serve(old, ['session-store'])
    expect(await store.exited).toBe(1)
    expect(store.output).toMatch(/migration/)
  })
})
