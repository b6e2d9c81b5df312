import { globSync } from 'node:fs'
import { connect } from '@nats-io/transport-node'
import pg from 'pg'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { obey, play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { Remains } from '../../test/fixture/remains.ts'
import { type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

let stack: Stack
let db: pg.Pool
let nats
let remains: Remains

beforeAll(async () => {
  stack = await startStack({
    patch: [
      TEST_TOOLS,
      { insert: [{ id: 'stranded', name: 'drover-harness/agent', config: { pool: 'empty' } }] },
      { id: 'retention', config: { tenants: { fleeting: { idleDays: 0.000_005 } } } },
    ],
    env: { DROVER_POOL: 'default' },
  })
  db = new pg.Pool({ connectionString: stack.servers.postgres.url })
  nats = await connect({ servers: stack.servers.nats.url })
  remains = new Remains(stack, nats)
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(async () => {
  await Promise.all([db?.end(), nats?.close()])
  await stack?.stop()
})

const PNG = {
  type: 'image',
  mediaType: 'image/png',
  data: Buffer.from('a picture').toString('base64'),
}
const uidOf = async (id: string) =>
  (await db.query('select uid from sessions where id = $1', [id])).rows[0].uid
const statusOf = async (path: string, api = stack.api) => (await api.send('GET', path)).status

const messages = (stream: string) => remains.messages(stream)
const placesOf = (text: string) => remains.placesOf(text)

describe('deleting a session', () => {
  test('leaves nothing of it in any table, stream or file, and leaves its neighbour whole', async () => {
    const say = (session: string, text: string) =>
      stack.api.run(
        [
          {
            type: 'text',
            text: play(['write', { file_path: 'note', content: text }], ['echo', { text }]),
          },
          PNG,
        ],
        {
          session,
        },
      )
    await Promise.all([say('doomed', 'the-secret'), say('doomed-not', 'the-neighbour')])
    nats.publish(
      'drover.requests.default',
      JSON.stringify({ id: 'by-bus', session: 'doomed', content: 'the-secret' }),
    )
    await expect
      .poll(() => placesOf('the-secret'))
      .toEqual(expect.arrayContaining(['events', 'DROVER_EVENTS', 'DROVER_REPLIES', 'files']))
    const uid = await uidOf('doomed')
    expect(await placesOf(uid)).toEqual(
      expect.arrayContaining(['sessions', 'events', 'receipts', 'blobs']),
    )

    expect((await stack.api.send('DELETE', '/v1/sessions/doomed')).status).toBe(204)
    expect([await statusOf('/v1/sessions/doomed'), await statusOf('/v1/runs/by-bus')]).toEqual([
      404, 404,
    ])
    await expect.poll(() => placesOf('the-secret')).toEqual([])
    await expect.poll(() => placesOf(uid)).toEqual([])
    expect(globSync(`${stack.env.DROVER_WORKSPACES}/**/*${uid}*`)).toEqual([])
    expect(await placesOf('the-neighbour')).toEqual(
      expect.arrayContaining(['events', 'DROVER_EVENTS', 'files']),
    )
    expect((await stack.api.send('DELETE', '/v1/sessions/doomed')).body.code).toBe(
      'SESSION_NOT_FOUND',
    )
  })

  test('frees its id at once, and spares the messages of its namesake', async () => {
    await stack.api.run('first life', { id: 'again', session: 'reborn' })
    const uid = await uidOf('reborn')
    await stack.api.ok('DELETE', '/v1/sessions/reborn')
    expect(await stack.api.run('second life', { id: 'again', session: 'reborn' })).toMatchObject({
      text: 'You said: second life',
    })
    await expect.poll(() => placesOf(uid)).toEqual([])
    expect(await placesOf('first life')).toEqual([])
    const streamed = async () =>
      (await messages('DROVER_EVENTS')).filter(({ subject }) => subject.includes('.reborn.'))
    await expect
      .poll(async () => (await streamed()).map((message) => message.json()))
      .toEqual(await stack.api.events('reborn'))
  })

  test("stops the model's stream, and answers whoever waits for the run", async () => {
    const asked = Promise.withResolvers<any>()
    stack.model.script = ({ response }) => {
      asked.resolve(response)
      return { text: 'So', hold: new Promise(() => {}) }
    }
    const waiting = stack.api.send('POST', '/v1/runs', {
      content: 'talk for ever',
      session: 'talking',
    })
    const response = await asked.promise
    await until(
      'a loop to hold it',
      async () =>
        (await db.query("select from sessions where id = 'talking' and holders <> ''")).rowCount,
    )
    await stack.api.ok('DELETE', '/v1/sessions/talking')
    await until('the stream to close', () => response.destroyed)
    expect((await waiting).body.code).toBe('RUN_NOT_FOUND')
  })

  test('in the middle of a turn tells its caller on the bus, and still counts what the turn has used', async () => {
    const used = async () => (await stack.api.ok('GET', '/v1/usage')).usage.inputTokens
    const before = await used()
    const content = play(['effect', { text: 'cut-short', gate: 'never' }])
    nats.publish('drover.requests.default', JSON.stringify({ id: 'cut', session: 'cut', content }))
    const replies = async () =>
      (await messages('DROVER_REPLIES'))
        .filter(({ subject }) => subject.endsWith('.cut'))
        .map((message) => message.json())
    await until(
      'the tool to run',
      async () => stack.effects().includes('cut-short') && (await replies()).length > 0,
    )
    const [{ data }] = await stack.api.events('cut', 'assistant/message')
    await stack.api.ok('DELETE', '/v1/sessions/cut')
    await expect
      .poll(replies)
      .toMatchObject([{ status: 'rejected', error: { code: 'SESSION_NOT_FOUND' } }])
    expect(data.usage.inputTokens).toBeGreaterThan(0)
    expect(await used()).toBe(before + data.usage.inputTokens)
  })

  test('takes its subagents with it, and lets a parent go on when only the subagent goes', async () => {
    const delegate = async (session: string) => {
      const prompt = play(['effect', { text: `${session}-work`, gate: 'never' }])
      const run = await stack.api.start(play(['subagent', { description: 'help', prompt }]), {
        session,
      })
      await until('the subagent to work', () => stack.effects().includes(`${session}-work`))
      return {
        run,
        child: (await stack.api.ok('GET', '/v1/sessions')).items.find(
          ({ parent }) => parent === session,
        ).id,
      }
    }
    const [whole, bereaved] = await Promise.all([delegate('whole'), delegate('bereaved')])
    await stack.api.ok('DELETE', '/v1/sessions/whole')
    expect(await statusOf(`/v1/sessions/${whole.child}`)).toBe(404)
    await stack.api.ok('DELETE', `/v1/sessions/${bereaved.child}`)
    expect(await stack.api.outcome(bereaved.run.id)).toMatchObject({
      reason: 'completed',
      text: expect.stringContaining('deleted'),
    })
    await expect.poll(() => placesOf('whole-work')).toEqual([])
  })

  test('withdraws a call that waits for a worker, also one that was cancelled there', async () => {
    await (await (await stack.spawn(['tool-executor'], { DROVER_POOL: 'empty' })).ready()).kill(
      'SIGTERM',
    )
    const sessions = ['waiting', 'cancelled']
    const queued = async () =>
      (await messages('DROVER_WORK')).filter(({ subject }) => subject.includes('.tools-empty.'))
    const [, run] = await Promise.all(
      sessions.map((session) =>
        stack.api.start(play(['echo', { text: 'never-run' }]), { session, agent: 'stranded' }),
      ),
    )
    await until(
      'both calls to be queued',
      async () => new Set((await queued()).map(({ subject }) => subject)).size === 2,
    )
    await stack.api.ok('POST', '/v1/sessions/cancelled/cancel')
    await stack.api.outcome(run.id)
    for (const id of sessions) await stack.api.ok('DELETE', `/v1/sessions/${id}`)
    await expect.poll(() => placesOf('never-run')).toEqual([])
  })

  test('leaves a fork and a named workspace whole', async () => {
    const write = play(['write', { file_path: 'kept', content: 'still here' }])
    await Promise.all([
      stack.api.run(write, { session: 'source' }),
      stack.api.run(write, { session: 'sharer', workspace: 'team' }),
    ])
    const fork = await stack.api.ok('POST', '/v1/sessions/source/fork')
    await Promise.all(
      ['source', 'sharer'].map((id) => stack.api.ok('DELETE', `/v1/sessions/${id}`)),
    )
    for (const where of [{ session: fork.id }, { workspace: 'team' }])
      expect((await stack.api.run(play(['read', { file_path: 'kept' }]), where)).text).toContain(
        'still here',
      )
  })
})

test("idle sessions expire where the operator has asked, and nobody else's do", async () => {
  const { key } = await stack.api.ok('POST', '/v1/keys', { name: 'app', tenant: 'fleeting' })
  const fleeting = new Api(stack.api.url, key)
  await stack.api.run('keep this', { session: 'lasting' })
  await fleeting.start(play(['effect', { text: 'busy', gate: 'never' }]), { session: 'busy' })
  await until('the tool to run', () => stack.effects().includes('busy'))
  await fleeting.run('forget this', { session: 'idle' })
  await expect.poll(() => placesOf('forget this')).toEqual([])
  expect([
    await statusOf('/v1/sessions/busy', fleeting),
    await statusOf('/v1/sessions/lasting'),
  ]).toEqual([200, 200])
})

test('an erasure that a crash interrupts is finished by the next process', async () => {
  await stack.api.run(play(['write', { file_path: 'note', content: 'left-behind' }]), {
    session: 'crashed',
  })
  await expect.poll(() => placesOf('left-behind')).toContain('DROVER_EVENTS')
  // A job holds the text too, until its words are indexed.
  await expect.poll(() => placesOf('left-behind')).not.toContain('jobs')
  // The process dies while the delete waits to commit, so none of what follows the commit can have run.
  await db.query(`
    create function stall() returns trigger language plpgsql as 'begin perform pg_advisory_xact_lock(7); return null; end';
    create constraint trigger stall after delete on sessions initially deferred for each row
      when (old.id = 'crashed') execute function stall()`)
  const gate = await db.connect()
  await gate.query('select pg_advisory_lock(7)')
  stack.api.send('DELETE', '/v1/sessions/crashed').catch(() => {})
  await until(
    'the commit to wait',
    async () =>
      (await db.query("select from pg_locks where locktype = 'advisory' and not granted")).rowCount,
  )
  const { services } = stack.replica('api')
  await stack.replica('api').kill()
  gate.release(true)
  await until(
    'the commit',
    async () => (await db.query("select from sessions where id = 'crashed'")).rowCount === 0,
  )
  await expect.poll(() => placesOf('left-behind')).toEqual(['events', 'DROVER_EVENTS', 'files'])

  await stack.start(services)
  await expect.poll(() => placesOf('left-behind')).toEqual([])
})
