import { Drover } from '@drover/client'
import pg from 'pg'
import { v7 as timeOrderedId } from 'uuid'
import { afterAll, beforeAll, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { obey } from '../fixture/model.ts'
import { API_KEY, type Stack, startStack } from '../fixture/stack.ts'
import { tenantOf } from '../fixture/tenants.ts'

let stack: Stack
let api: Api

beforeAll(async () => {
  stack = await startStack()
  api = stack.api
})
afterAll(() => stack?.stop())

async function list(query: Record<string, string> | string, as = api): Promise<string[]> {
  const { items } = await as.ok('GET', `/v1/sessions?${new URLSearchParams(query)}`)
  return items.map(({ id }) => id)
}

const indexed = () =>
  expect.poll(() => stack.query("select kind from jobs where kind like 'search/%'")).toEqual([])

test('filters by metadata, outcome and time as soon as a turn has ended', async () => {
  const metadata = { customer: 'a\0c', seats: 5, trial: true, org: { id: 'x' }, tags: ['p', 'q'] }
  await api.run('hello', { session: 'fine', metadata })
  stack.model.script = () => ({ status: 400 })
  await api.run('hello', { session: 'failed', metadata: { customer: 'a\0c' } })
  stack.model.script = obey

  expect(await list({ 'metadata.customer': 'a\0c' })).toEqual(['failed', 'fine'])
  expect(await list({ 'metadata.customer': 'a\0c', reason: 'error' })).toEqual(['failed'])
  expect(
    await list('metadata.seats=5&metadata.trial=true&metadata.org.id=x&metadata.tags=q'),
  ).toEqual(['fine'])
  expect(await list('metadata.seats=5&metadata.trial=false')).toEqual([])
  expect(await list('metadata.seats=5', await tenantOf(stack, 'other'))).toEqual([])

  const [fine, failed] = [
    await api.ok('GET', '/v1/sessions/fine'),
    await api.ok('GET', '/v1/sessions/failed'),
  ]
  expect([fine.reason, failed.reason]).toEqual(['completed', 'error'])
  expect(await list({ from: failed.createdAt })).toEqual(['failed'])
  expect(await list({ to: fine.createdAt })).toEqual(['fine'])
  expect(await list({ from: '1960-01-01', to: failed.createdAt.slice(0, 10) })).toHaveLength(2)

  const fork = await api.ok('POST', '/v1/sessions/failed/fork', {})
  await api.run('again', { session: 'failed' })
  expect(await list('reason=error&metadata.customer=a%00c')).toEqual([fork.id])
})

test('lists by last activity, a page at a time, and says which session is a fork', async () => {
  const busy = await tenantOf(stack, 'busy')
  for (const session of ['a', 'b', 'c']) await busy.run('hello', { session })
  const fork = await busy.ok('POST', '/v1/sessions/b/fork', {})
  const reply = Promise.withResolvers<string>()
  stack.model.script = () => ({ text: 'Wait', hold: reply.promise })
  const running = await busy.start('again', { session: 'a' })
  await expect.poll(() => list('state=running', busy)).toEqual(['a'])
  await busy.ok('PATCH', '/v1/sessions/b', { title: 'Renamed' })

  const seen: unknown[] = []
  for (let page = { next: '' } as any; page.next !== null; seen.push(...page.items))
    page = await busy.ok(
      'GET',
      `/v1/sessions?order=activity&limit=1${page.next && `&after=${page.next}`}`,
    )
  expect(seen).toMatchObject([
    { id: 'a' },
    { id: 'b' },
    { id: fork.id, forkedFrom: 'b' },
    { id: 'c' },
  ])
  reply.resolve('')
  await busy.outcome(running.id)
  stack.model.script = obey
})

test('the update that a step makes to its session touches no index', async () => {
  const client = new pg.Client(stack.servers.postgres.url)
  await client.connect()
  const results: any = await client
    .query(`
    begin;
    create temporary table copy (like sessions including all);
    insert into copy (uid, tenant, id, agent, origin, title, lane, state, version, head, ledger, keeper, holders, created_at, updated_at)
    values (gen_random_uuid(), 't', 'id', 'a', '{}', '', 'main', 'running', 1, 1, '{}', '', '', now(), now());
    update copy set updated_at = now() + interval '1 s', version = 2, head = 6, ledger = '{"head":6}';
    select pg_stat_get_xact_tuples_hot_updated('copy'::regclass)::int as hot`)
    .finally(() => client.end())
  expect(results.at(-1).rows).toEqual([{ hot: 1 }])
})

test.each([
  ['order=activity&q=word', 'cannot be combined'],
  [
    `order=activity&after=${timeOrderedId({ msecs: 0, random: new Uint8Array(16) })}`,
    'another order',
  ],
  ['metadta.a=1', 'metadta.a'],
  ['metadata=1', 'metadata'],
  ['metadata.a=1&metadata.a=2', 'once'],
  ['reason=failed', 'reason'],
  ['from=yesterday', 'such as 2030-01-31'],
  ['from=2030-01-02&to=2030-01-01', 'must not be after'],
])('refuses ?%s', async (query, cause) => {
  expect(await api.send('GET', `/v1/sessions?${query}`)).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining(cause) },
  })
})

test('finds words across messages and titles, for their owner, in forks, and until erasure', async () => {
  const [kim, bob] = [api.as('kim'), api.as('bob')]
  const drover = new Drover({ url: api.url, key: API_KEY })
  stack.model.script = () => ({ text: '已为您办理退款。' })
  await kim.run("Where's my INVOICE? \0\ud800", { session: 'kim' })
  stack.model.script = obey
  const filler = Array.from({ length: 3000 }, (_, index) => `w${index}`).join(' ')
  await kim.run(`${filler} zebra`, { session: 'kim' })
  await bob.run('My invoice is late', { session: 'bob' })
  const fork = await kim.ok('POST', '/v1/sessions/kim/fork', {})
  await kim.run('giraffe', { session: 'kim' })
  await drover.session('bob').rename('Old name')
  expect((await drover.session('bob').rename(' Späte Zahlung ')).title).toBe('Späte Zahlung')
  await bob.run('Thanks', { session: 'bob' })
  await indexed()

  expect(await list({ q: 'zebra 退款 invoice w7' })).toEqual([fork.id, 'kim'])
  expect(await list({ q: 'giraffe' })).toEqual(['kim'])
  expect(await list({ q: 'invoice' }, bob)).toEqual(['bob'])
  expect(await list({ q: 'invoice', owner: 'kim' }, bob)).toEqual([])
  expect((await drover.sessions({ q: 'ZAHLUNG late' })).items).toMatchObject([
    { title: 'Späte Zahlung' },
  ])
  expect(await list({ q: 'old name' })).toEqual([])
  expect(await list({ q: "':* | !" })).toEqual([])
  expect((await api.send('PATCH', '/v1/sessions/bob', { title: 'a\nb' })).status).toBe(400)

  const [{ uid }] = await stack.query("select uid from sessions where id = 'kim'")
  await kim.ok('DELETE', '/v1/sessions/kim')
  expect(await list({ q: 'zebra' })).toEqual([fork.id])
  await expect
    .poll(() => stack.query('select from search_parts where session = $1', [uid]))
    .toEqual([])
})

test('indexes sessions that are older than the index, and pages through matches of any density', async () => {
  const old = await tenantOf(stack, 'old')
  // A burst of sessions in one minute, with sparse ones before and after it.
  const sessions = Array.from({ length: 1700 }, (_, n) => {
    const minute = Math.min(n, 50) * 900 + Math.max(0, n - 1150) * 7
    const words = [n < 1150 && 'past', n % 97 === 0 && 'rare', n % 2 === 0 && 'even']
    const text = `s${n} ${words.filter(Boolean).join(' ')}`
    return { uid: timeOrderedId({ msecs: 1.7e12 + minute * 60_000, seq: n }), id: `s${n}`, text }
  })
  await stack.query(
    `with old as (select * from json_to_recordset($1) as old(uid uuid, id text, text text)),
    logs as (
      insert into events select uid, now(), 2, 'old', 'inbox/added', null, json_build_object('content', text) from old),
    job as (
      insert into jobs (tenant, lane, kind, payload, due)
      values ('default', 'main', 'search/backfill', '"${'f'.repeat(32)}"', now()))
    insert into sessions (uid, tenant, id, agent, origin, title, lane, state, version, head, ledger, keeper, holders,
      relayed, unrelayed, created_at, updated_at)
    select uid, 'old', id, 'default', '{"workspace":{"kind":"own"}}', '', 'main', 'idle', 1, 2, '{}', '', '', 2, false, now(), now()
    from old`,
    [JSON.stringify(sessions)],
  )
  await indexed()

  for (const q of ['past', 'rare', 'even', 'rare even past', 's3', 'absent']) {
    const found: string[] = []
    for (let after = ''; ; ) {
      const page = await old.ok('GET', `/v1/sessions?q=${q}&limit=300${after}`)
      found.push(...page.items.map(({ id }) => id))
      if (!page.next) break
      after = `&after=${page.next}`
    }
    const matches = sessions.filter(({ text }) =>
      q.split(' ').every((word) => text.split(' ').includes(word)),
    )
    expect(found, q).toEqual(matches.map(({ id }) => id).reverse())
  }
})
