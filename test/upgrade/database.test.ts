import { FORMAT } from '@drover/contracts/format'
import { TABLES } from '@drover/session-store/postgres/migrate'
import pg from 'pg'
import { describe, expect, onTestFinished, test } from 'vitest'
import { POOLER } from '../fixture/servers.ts'
import { startDeployment } from './deployment.ts'
import { CURRENT, describeReleases, SERVICES } from './releases.ts'

async function deploy(drover: string) {
  const deployment = await startDeployment()
  const client = new pg.Client(deployment.stack.servers.postgres.url).on('error', () => {})
  onTestFinished(() => client.end().finally(deployment.stop))
  await client.connect()
  return { ...deployment, client, server: await deployment.start(drover, SERVICES) }
}

await describeReleases('a database of', (old) => {
  // The first release did not work in transaction mode.
  test.skipIf(POOLER === 'transaction')(
    'stays in use while a backup keeps the upgrade waiting',
    async () => {
      const { client, server, serve } = await deploy(old)
      await client.query('begin; lock table usage in access share mode')
      const store = await serve(CURRENT, ['session-store'])
      await store.until('a warning', () => store.output.includes('lock timeout'))
      expect(await server.api().run('Hello')).toMatchObject({ reason: 'completed' })
      await client.query('commit')
      await store.ready()
    },
  )
})

describe('a database of this format', () => {
  test('has no table that an upgrade would leave unlocked, and refuses an older store', async () => {
    const { client } = await deploy(CURRENT)
    // One transaction made all of them. Plugins make and migrate their own tables in others.
    const { rows } = await client.query(`
      select tablename from pg_tables join pg_type on typname = tablename
      where pg_type.xmin = (select xmin from pg_type where typname = 'sessions')
        and tablename <> 'kysely_migration'`)
    expect(rows.map(({ tablename }) => tablename).toSorted()).toEqual(TABLES.toSorted())

    await client.query(`set drover.format = ${FORMAT - 1}`)
    for (const statement of [
      'select from sessions',
      'delete from jobs',
      "insert into feeds values ('a', null, null, true, now())",
    ])
      await expect(client.query(statement)).rejects.toMatchObject({ code: '57P03' })
  })

  test('shuts this version out once a newer one has upgraded it', async () => {
    const { client, server, serve } = await deploy(CURRENT)
    await server.api().run('Hello', { session: 'chat' })
    await client.query(`
      insert into kysely_migration values ('9999-next', now()::text);
      create index on sessions ((0)) where refuse_formats_before(${FORMAT + 1});
      create index on catalogs ((0)) where refuse_formats_before(${FORMAT + 1});
      create statistics next_sessions on (refuse_formats_before(${FORMAT + 1})) from sessions;
      create statistics next_catalogs on (refuse_formats_before(${FORMAT + 1})) from catalogs`)
    expect((await server.api().send('GET', '/v1/sessions/chat')).status).toBe(503)
    await expect
      .poll(async () => (await server.api().fetch('GET', '/readyz')).text())
      .toMatch(/a newer version of Drover/)

    const store = await serve(CURRENT, ['session-store'])
    expect(await store.exited).toBe(1)
    expect(store.output).toMatch(
      /a newer version of Drover has upgraded this database.*restore a backup/,
    )
  })
})
