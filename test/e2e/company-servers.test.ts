/** One deployment on all the awkward servers at once. `npm run test:servers` goes deeper. */
import { execFileSync } from 'node:child_process'
import { chmodSync, chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { nats } from '@drover/cli/doctor/nats'
import { postgres, redis } from '@drover/cli/doctor/servers'
import { FORMAT } from '@drover/contracts/format'
import { REDIS_PREFIX } from '@drover/plugin'
import { Connections } from '@drover/session-store/postgres/connections'
import { inspectDatabase } from '@drover/session-store/postgres/inspect'
import { ensureStreams, StreamsConfig } from '@drover/session-store/work/streams'
import pg from 'pg'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { query } from '../fixture/database.ts'
import { expectInvariants, patch, script, stalled, startStalled } from '../fixture/mid-turn.ts'
import { play } from '../fixture/model.ts'
import { NatsClient, startNatsCluster } from '../fixture/nats.ts'
import { startPgBouncer } from '../fixture/pgbouncer.ts'
import { freePort, until } from '../fixture/processes.ts'
import { startRedisCluster } from '../fixture/redis-cluster.ts'
import { owner, type Server, startNats, startPostgres } from '../fixture/servers.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

const dir = mkdtempSync(join(tmpdir(), 'drover-company-'))
const [CA, OTHER_CA] = [join(dir, 'server.crt'), join(dir, 'other.crt')]
let stack: Stack
let [hub, leaf, database, pooler]: Server[] = []
let cluster: Awaited<ReturnType<typeof startRedisCluster>>

function certificate(name: string) {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost'
  const files = ['-out', `${name}.crt`, '-keyout', `${name}.key`]
  execFileSync('openssl', [...request.split(' '), ...files], { cwd: dir, stdio: 'pipe' })
  if (owner) chownSync(join(dir, `${name}.key`), owner.uid, owner.gid)
}

/** It has TLS, and another program's Kysely tables further along the search path. */
async function startDatabase() {
  for (const name of ['server', 'other']) certificate(name)
  const tls = ['ssl=on', `ssl_cert_file=${CA}`, `ssl_key_file=${dir}/server.key`]
  database = await startPostgres(join(dir, 'postgres'), tls)
  await query(
    database.url,
    `create table kysely_migration (name text primary key, timestamp text not null);
    insert into kysely_migration values ('2024-shop', now());
    create table sessions (cart text);
    create schema drover`,
  )
  // Each transaction then gets another server connection than the last.
  pooler = await startPgBouncer(
    join(dir, 'pooler'),
    database.url,
    'transaction',
    'server_round_robin = 1',
  )
}

/** The hub has JetStream, in a domain, and a strict account of 1 GB. The leaf has none. */
async function startHubAndLeaf() {
  const port = await freePort()
  const start = (name: string, config: string) => {
    writeFileSync(join(dir, `${name}.conf`), config)
    return startNats(join(dir, name), ['-c', join(dir, `${name}.conf`)], {}, name === 'hub')
  }
  hub = await start(
    'hub',
    `jetstream { domain: hub }
    leafnodes { listen: "127.0.0.1:${port}" }
    no_auth_user: team
    accounts { TEAM {
      users: [{ user: team, password: secret }]
      jetstream { max_file: 1GB, max_mem: 0, max_bytes_required: true } } }`,
  )
  leaf = await start(
    'leaf',
    `leafnodes { remotes: [{ url: "nats://team:secret@127.0.0.1:${port}" }] }`,
  )
}

beforeAll(async () => {
  chmodSync(dir, 0o711)
  ;[cluster] = await Promise.all([startRedisCluster(dir), startDatabase(), startHubAndLeaf()])
  const env = {
    DROVER_NATS_URL: leaf.url,
    DROVER_NATS_DOMAIN: 'hub',
    DROVER_DATABASE_URL: pooler.url,
    DROVER_REDIS_URL: cluster.seed.url,
  }
  const limits = { providers: { '*': { requests: 1000 } }, tenants: { '*': { concurrency: 50 } } }
  stack = await startStack({
    servers: { nats: hub, postgres: database, redis: cluster.seed, env, stop: async () => {} },
    script,
    patch: [
      ...patch,
      { id: 'model-limits', config: limits },
      { id: 'request-quotas', config: { requestsPerMinute: 1e6 } },
    ],
  })
})
afterAll(async () => {
  await stack?.stop()
  await Promise.all([hub, leaf, pooler, database, cluster].map((server) => server?.stop()))
  rmSync(dir, { recursive: true, force: true })
})

test('turns run side by side, and their events reach the stream', async () => {
  const texts = Array.from({ length: 12 }, (_, index) => `turn ${index}`)
  const runs = await Promise.all(texts.map((text) => stack.api.run(play(['effect', { text }]))))
  expect(runs.map(({ text }) => text)).toEqual(texts)
  await expectInvariants(stack, ...runs)

  const client = await NatsClient.connect(hub.url)
  onTestFinished(() => client.nc.close())
  const ends = () => client.read('DROVER_EVENTS', 'drover.events.*.*.turn.end')
  await expect.poll(ends).toHaveLength(texts.length)
})

test('a NATS cluster with no memory store keeps queued work on disk', async () => {
  const config = join(dir, 'no-memory.conf')
  writeFileSync(config, 'jetstream { max_memory_store: 0 }')
  const nodes = await startNatsCluster(dir, ['-c', config])
  const client = await NatsClient.connect(nodes[0]!.url)
  onTestFinished(async () => {
    await client.nc.close()
    await Promise.all(nodes.map((node) => node.stop()))
  })
  const manager = await client.manager()
  // A new cluster refuses streams until its leader knows every node.
  const work = await until('the streams', () =>
    ensureStreams(manager, StreamsConfig.parse({}), { update: true })
      .then(() => manager.streams.info('DROVER_WORK'))
      .catch(() => undefined),
  )
  expect(work.config).toMatchObject({ storage: 'file', max_bytes: -1, num_replicas: 3 })
})

describe('behind a pooler', () => {
  async function connect() {
    const connections = new Connections(pooler.url, {}, () => {})
    onTestFinished(() => connections.stop())
    return connections.open({ work_mem: '77MB' })
  }

  test("settings hold for each of a store's statements, and for nobody else's", async () => {
    const connection = await connect()
    const text = `select current_setting('work_mem') as value`
    for (const statement of [
      { text },
      { text, name: 'x' },
      { text: `${text} where $1`, values: [true] },
    ])
      for (let round = 0; round < 20; round++)
        expect((await connection.query(statement)).rows).toEqual([{ value: '77MB' }])
    const leaked = `select where current_setting('work_mem') = '77MB' or current_setting('enable_bitmapscan') = 'off'`
    for (let round = 0; round < 20; round++) expect(await query(pooler.url, leaked)).toEqual([])
  })

  test('a prepared statement outlives a change to its table', async () => {
    const connection = await connect()
    await stack.query('create table changing as select 1 as a')
    const statement = { name: 'changing', text: 'select * from changing' }
    for (let round = 0; round < 20; round++) await connection.query(statement)
    await stack.query('alter table changing add b int default 2')
    for (let round = 0; round < 20; round++)
      expect((await connection.query(statement)).rows).toEqual([{ a: 1, b: 2 }])
  })

  test('an older store is refused on a server connection that a newer one has used', async () => {
    const client = new pg.Client(database.url)
    onTestFinished(() => client.end())
    await client.connect()
    await client.query(
      `set drover.format = ${FORMAT}; select from sessions; update jobs set due = due where false`,
    )
    await client.query('discard all')
    await client.query('set enable_bitmapscan = off; set jit = off')
    for (const statement of ['select from sessions', 'delete from jobs'])
      await expect(client.query(statement)).rejects.toMatchObject({ code: '57P03' })
  })
})

describe("another program's Kysely tables", () => {
  test('are left alone in their own schema', async () => {
    expect(await stack.query('select name from public.kysely_migration')).toEqual([
      { name: '2024-shop' },
    ])
    expect(await postgres(pooler.url, {}).run()).toMatchObject({
      status: 'ok',
      message: expect.stringContaining('through a pooler'),
    })
  })

  test("are named, with the cure, in Drover's schema", async () => {
    await expect(
      postgres(`${database.url}?options=-csearch_path%3Dpublic`, {}).run(),
    ).rejects.toThrow(/another program has the table "kysely_migration".*create schema drover/)
  })
})

describe('sslmode', () => {
  const inspect = (search: string, host = '127.0.0.1', env = {}) =>
    inspectDatabase(`${database.url.replace('127.0.0.1', host)}?${search}`, env)

  test.each([
    ['', true],
    ['sslmode=disable', false],
    ['sslmode=allow', true],
    ['sslmode=no-verify', true],
    ['sslmode=verify-ca&sslrootcert=CA', true],
    ['sslmode=allow&sslrootcert=OTHER', false],
  ])('"%s" connects, with TLS: %s', async (search, isEncrypted) => {
    expect(await inspect(search.replace('CA', CA).replace('OTHER', OTHER_CA))).toMatchObject({
      isEncrypted,
    })
  })

  test.each([
    ['sslmode=require', /Set sslrootcert.*sslmode=no-verify/],
    ['sslmode=prefer', /Set sslrootcert/],
    ['sslmode=require&sslrootcert=CA', /a host name that the certificate has/],
    ['sslmode=require&sslrootcert=OTHER', /Set sslrootcert/],
    ['sslmode=verify-full', /Set sslrootcert/],
    ['ssl=true', /Set sslrootcert/],
    ['sslrootcert=system', /Set sslrootcert/],
    ['sslmode=verify-full&sslrootcert=CA', /a host name that the certificate has/],
    ['sslmode=verify-ca', /needs sslrootcert/],
    ['sslmode=required', /must be one of/],
  ])('"%s" is refused', async (search, cure) => {
    await expect(inspect(search.replace('CA', CA).replace('OTHER', OTHER_CA))).rejects.toThrow(cure)
  })

  test("may come from libpq's variables, and never falls back from require", async () => {
    const env = { PGSSLMODE: 'require', PGSSLROOTCERT: CA }
    expect(await inspect('', 'localhost', env)).toMatchObject({ isEncrypted: true })
    await expect(inspectDatabase(pooler.url, { PGSSLMODE: 'require' })).rejects.toThrow(
      'does not support SSL',
    )
  })
})

describe('drover doctor', () => {
  const check = (domain?: string, streams = {}) =>
    nats({ url: leaf.url, domain }, 'session-store', StreamsConfig.parse(streams)).run()

  test('passes the leaf node with its domain, and the cluster', async () => {
    expect(await check('hub')).toMatchObject({ status: 'ok' })
    expect(await redis(cluster.seed.url).run()).toMatchObject({
      status: 'ok',
      message: expect.stringContaining('cluster'),
    })
  })

  test.each([undefined, 'misspelt'])('names the cure for the domain %s', async (domain) => {
    expect(await check(domain)).toMatchObject({
      status: 'fail',
      fix: expect.stringContaining('DROVER_NATS_DOMAIN'),
    })
  })

  test('names the cure for streams that are too large for the account', async () => {
    expect(await check('hub', { events: { maxMegabytes: 2000 } })).toMatchObject({
      status: 'fail',
      fix: expect.stringContaining('maxMegabytes'),
    })
  })
})

test('a Redis Cluster has the limits and the text in flight, also after a failover', async () => {
  async function expectKeysOn({ client }: typeof cluster.holder, name: string) {
    const kinds = async () =>
      new Set((await client.keys('*')).map((key) => key.slice(REDIS_PREFIX.length).split(':')[0]))
    const run = await startStalled(stack, name)
    await until('every kind of key', async () => {
      await stack.api.run('hi')
      return (await kinds()).isSupersetOf(new Set(['limits', 'requests', 'text']))
    })
    stalled.get(`stall ${name}`)?.()
    await stack.api.outcome(run.id)
  }
  await expectKeysOn(cluster.holder, 'before')
  expect(stack.replica('llm-gateway').output).not.toContain('CROSSSLOT')

  await cluster.holder.stop()
  await expect(redis(cluster.seed.url).run()).resolves.toMatchObject({ status: 'fail' })
  await cluster.standby.client.cluster('FAILOVER', 'TAKEOVER')
  await cluster.standby.client.flushall()
  await expectKeysOn(cluster.standby, 'after')
})

test('a connection that was idle in the pooler learns that PostgreSQL has restarted', async () => {
  const losses: string[] = []
  const connections = new Connections(pooler.url, {}, ({ message }) => losses.push(message))
  onTestFinished(() => connections.stop())
  const idle = await connections.open()
  // With no other client, the pooler does not try the server while it is down and then back off.
  await stack.replica('session-store').kill()
  await database.stop()
  await database.start()
  await until('the pooler', () => query(pooler.url, 'select').catch(() => false))
  await expect(idle.query({ text: 'select' })).rejects.toMatchObject({ code: 'UNAVAILABLE' })
  expect(losses).toEqual([expect.stringContaining('another server')])
})
