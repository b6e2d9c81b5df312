import pg from 'pg'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { importLongLog } from '../../test/fixture/long-log.ts'
import { play } from '../../test/fixture/model.ts'
import { NatsClient } from '../../test/fixture/nats.ts'
import { until } from '../../test/fixture/processes.ts'
import { cleanedUp, Remains } from '../../test/fixture/remains.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

let stack: Stack
let nats: NatsClient
let remains: Remains

beforeAll(async () => {
  // The shortest rule sets how often retention looks.
  const tenants = { fleeting: { idleDays: 1 }, unused: { idleDays: 0.000_005 } }
  stack = await startStack({ patch: [{ id: 'retention', config: { tenants } }] })
  nats = await NatsClient.connect(stack.servers.nats.url)
  remains = new Remains(stack, nats.nc)
})
afterAll(async () => {
  await nats?.nc.close()
  await stack?.stop()
})

const clientOf = async (tenant: string) =>
  new Api(stack.api.url, (await stack.api.ok('POST', '/v1/keys', { name: 'app', tenant })).key)
const streamed = (session: string) =>
  nats.read('DROVER_EVENTS', `drover.events.default.${session}.>`)
const relayed = () =>
  until(
    'the relay',
    async () => (await stack.query('select from sessions where unrelayed')).length === 0,
  )

/** Keeps the clean-up of a session from getting anywhere, by locking its events. */
async function blockCleanUp(session: string) {
  const client = new pg.Client(stack.servers.postgres.url)
  await client.connect()
  await client.query('begin')
  await client.query(
    'select from events where session = (select uid from sessions where id = $1) for update',
    [session],
  )
  return () => client.end()
}

/** Gives the session `count` more subagents like the one that it has, each with a subagent of its own. */
async function multiplySubagents(session: string, count: number) {
  const clone = (from: string, origin: string) => `
    insert into sessions (uid, id, origin, unrelayed, tenant, agent, title, lane, state, version, head, ledger, keeper, holders, created_at, updated_at)
    select gen_random_uuid(), gen_random_uuid(), ${origin}, false, tenant, agent, title, lane, state, version, head, ledger, keeper, holders, created_at, updated_at
    from ${from} returning *`
  await stack.query(
    `with model as (select child.* from sessions root join sessions child on parent_of(child.origin) = root.uid where root.id = $1),
     children as (${clone('model, generate_series(1, $2)', 'origin')}),
     grandchildren as (${clone('children', 'replace(origin, parent_of(origin)::text, uid::text)')})
     insert into events (session, time, seq, tenant, type, data)
     select copy.uid, time, seq, e.tenant, type, data
     from (select uid from children union all select uid from grandchildren) copy, model join events e on e.session = model.uid`,
    [session, count],
  )
}

test('a session is gone and its names are free before any of its data is deleted, and its namesake loses nothing', async () => {
  const { api } = stack
  const keyed = { 'idempotency-key': 'the-key' }
  await api.ok(
    'POST',
    '/v1/runs',
    { id: 'the-run', session: 'twice', content: 'first life' },
    keyed,
  )
  await nats.request({ id: 'bus-run', session: 'twice', content: 'first life' })
  await nats.reply('bus-run', 'finished')
  await relayed()
  const unblock = await blockCleanUp('twice')
  try {
    expect(
      (await api.fetch('DELETE', '/v1/sessions/twice', undefined, {}, AbortSignal.timeout(30_000)))
        .status,
    ).toBe(204)
    for (const path of [
      'sessions/twice',
      'sessions/twice/events',
      'sessions/twice/export',
      'runs/the-run',
    ])
      expect((await api.send('GET', `/v1/${path}`)).status).toBe(404)

    const again = await api.ok(
      'POST',
      '/v1/runs',
      { id: 'the-run', session: 'twice', content: 'second life' },
      keyed,
    )
    expect(again.text).toBe('You said: second life')
    await nats.request({ id: 'bus-run', session: 'twice', content: 'second life' })
    await nats.reply('bus-run', 'finished', { count: 2 })
    expect(JSON.stringify(await api.events('twice'))).not.toContain('first life')
    expect(await remains.placesOf('first life')).toEqual([
      'events',
      'DROVER_EVENTS',
      'DROVER_REPLIES',
    ])
  } finally {
    await unblock()
  }
  await cleanedUp(stack)
  await relayed()
  expect(await remains.placesOf('first life')).toEqual([])
  expect(await streamed('twice')).toEqual(await api.events('twice'))
  expect((await nats.replies('bus-run')).at(-1)).toMatchObject({
    status: 'finished',
    text: 'You said: second life',
  })
})

test("a clean-up that cannot go on holds up no other tenant's", async () => {
  const other = await clientOf('other')
  await Promise.all([
    stack.api.run('held fast', { session: 'held' }),
    other.run('let go', { session: 'free' }),
  ])
  const unblock = await blockCleanUp('held')
  try {
    await stack.api.fetch('DELETE', '/v1/sessions/held', undefined, {}, AbortSignal.timeout(30_000))
    await other.ok('DELETE', '/v1/sessions/free')
    await expect.poll(() => remains.placesOf('let go')).toEqual([])
    expect(await remains.placesOf('held fast')).toContain('events')
  } finally {
    await unblock()
  }
  await expect.poll(() => remains.placesOf('held fast')).toEqual([])
})

test('a family of 1,200 is gone when the delete answers, and then leaves no row', async () => {
  const large = await clientOf('large')
  await large.run(play(['subagent', { description: 'help', prompt: 'hello' }]), {
    session: 'ancestor',
  })
  await multiplySubagents('ancestor', 599)
  expect(await stack.query("select from sessions where tenant = 'large'")).toHaveLength(1200)
  await large.ok('DELETE', '/v1/sessions/ancestor')
  expect((await large.ok('GET', '/v1/sessions')).items).toEqual([])
  await cleanedUp(stack)
  expect(
    await stack.query(
      "select from events where tenant = 'large' union all select from receipts where tenant = 'large'",
    ),
  ).toEqual([])
})

test('a session does not expire while its subagent is in use, and then expires with it', async () => {
  const fleeting = await clientOf('fleeting')
  await fleeting.run(play(['subagent', { description: 'help', prompt: 'hello' }]), {
    session: 'elder',
  })
  await fleeting.run('hello', { session: 'single' })
  const age = (which: string) =>
    stack.query(
      `update sessions set updated_at = now() - interval '2 days' where tenant = 'fleeting' and ${which}`,
    )
  const listed = async () => (await fleeting.ok('GET', '/v1/sessions')).items.length
  await age("id in ('elder', 'single')")
  await expect.poll(listed).toBe(2)
  expect((await fleeting.send('GET', '/v1/sessions/elder')).status).toBe(200)
  await age('true')
  await expect.poll(listed).toBe(0)
  await expect.poll(() => stack.query("select from events where tenant = 'fleeting'")).toEqual([])
})

test('a long log leaves no event in its table or on the stream, of a type that comes only at its end either', async () => {
  await importLongLog(stack.api, 'long', 700)
  await relayed()
  const events = await streamed('long')
  expect([events.length > 5000, events.at(-1).type]).toEqual([true, 'session/forked'])
  const [{ uid }] = await stack.query("select uid from sessions where id = 'long'")
  await stack.api.ok('DELETE', '/v1/sessions/long')
  await cleanedUp(stack)
  expect(await streamed('long')).toEqual([])
  expect(await stack.query('select from events where session = $1', [uid])).toEqual([])
})
