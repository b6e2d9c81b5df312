import { randomUUID } from 'node:crypto'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { connect, type NatsConnection } from '@nats-io/transport-node'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../../test/fixture/api.ts'
import { play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { filesUnder, Remains } from '../../test/fixture/remains.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

let stack: Stack
let nats: NatsConnection

beforeAll(async () => {
  stack = await startStack({ patch: [{ id: 'object-collection', config: { sweepSeconds: 0.2 } }] })
  nats = await connect({ servers: stack.servers.nats.url })
})
afterAll(async () => {
  await nats?.close()
  await stack?.stop()
})

const bash = async (command: string, where: object, api: Api = stack.api): Promise<string> =>
  (await api.run(play(['bash', { command, description: 'work' }]), where)).text
/** Whether the text is in the object store or in a worker's cache. */
const isStored = async (text: string): Promise<boolean> =>
  (await new Remains(stack, nats).placesOf(text)).includes('files')
const erased = (text: string) => until(`${text} to go`, async () => !(await isStored(text)))
const folderOf = (family: string): string =>
  join(stack.env.DROVER_WORKSPACES as string, '.objects/default', family)
const packsOf = (family: string): string[] => filesUnder(folderOf(family)).map((at) => basename(at))

async function workspaceOf(session: string): Promise<{ key: string; family: string }> {
  const [row] = await stack.query(
    `select workspace as key, family from workspace_history
     where session = (select uid from sessions where id = $1)`,
    [session],
  )
  return row
}

function plantPack(family: string, draft: string): string {
  mkdirSync(folderOf(family), { recursive: true })
  writeFileSync(join(folderOf(family), `${draft}.pack`), 'never committed')
  return `${draft}.pack`
}

test('a workspace that has lost an object works again once its files are deleted', async () => {
  await bash('mkdir lost; echo 1 | tee lost/a b', { session: 'damaged' })
  const { family } = await workspaceOf('damaged')
  const first = packsOf(family)
  await bash('echo kept > c', { session: 'damaged' })
  for (const pack of first) rmSync(join(folderOf(family), pack))
  // A fork has no copy in the worker's cache.
  const { id: session } = await stack.api.ok('POST', '/v1/sessions/damaged/fork')
  const remove = async (path: string) =>
    (await stack.api.fetch('DELETE', `/v1/sessions/${session}/files/${path}`)).status
  expect(await bash('cat *', { session })).toMatch(/lost cannot be read/)
  expect([await remove('lost'), await remove('lost'), await remove('')]).toEqual([204, 404, 400])
  expect(await bash('cat *', { session })).toMatch(/b cannot be read/)
  expect(await remove('b')).toBe(204)
  expect(await bash('cat *', { session })).toBe('kept\n')
})

describe.concurrent('erasure', () => {
  test('of a source keeps what its fork needs, and that of the fork removes the rest', async () => {
    await bash('echo fork-needs > kept', { session: 'source' })
    const { family } = await workspaceOf('source')
    const fork = await stack.api.ok('POST', '/v1/sessions/source/fork')
    await bash('echo source-only > later', { session: 'source' })
    expect(await isStored('source-only')).toBe(true)

    await stack.api.ok('DELETE', '/v1/sessions/source')
    await erased('source-only')
    expect(await bash('cat *', { session: fork.id })).toContain('fork-needs')
    const diff = await stack.api.fetch('GET', `/v1/sessions/${fork.id}/turns/1/diff`)
    expect(await diff.text()).toContain('+fork-needs')

    await stack.api.ok('DELETE', `/v1/sessions/${fork.id}`)
    await erased('fork-needs')
    await until('the objects to go', () => packsOf(family).length === 0)
    expect(await stack.query('select from workspaces where family = $1', [family])).toEqual([])
  })

  test('removes an old file from a pack that a named workspace still needs', async () => {
    const where = { session: 'sharer', workspace: 'team' }
    await bash('echo team-needs > kept; echo was-deleted > old', where)
    await bash('rm old', where)
    expect(await isStored('was-deleted')).toBe(true)

    await stack.api.ok('DELETE', '/v1/sessions/sharer')
    await erased('was-deleted')
    const { id } = await stack.api.ok('POST', '/v1/sessions', { workspace: 'team' })
    const download = await stack.api.fetch('GET', `/v1/sessions/${id}/files/kept`)
    expect(await download.text()).toBe('team-needs\n')
  })

  test("of an end user removes its named workspaces, and nobody else's", async () => {
    const [alice, bob] = [stack.api.as('alice'), stack.api.as('bob')]
    await bash('echo of-alice > note', { session: 'hers', workspace: 'notes' }, alice)
    await bash('echo of-bob > note', { workspace: 'notes' }, bob)
    // No session is left that names the workspace.
    await alice.ok('DELETE', '/v1/sessions/hers')

    await stack.api.ok('DELETE', '/v1/users/user:alice')
    await erased('of-alice')
    expect(await bash('ls -A | wc -l', { workspace: 'notes' }, alice)).toMatch(/\b0\b/)
    expect(await bash('cat note', { workspace: 'notes' }, bob)).toContain('of-bob')
  })

  test('during a command also removes what its worker uploads late', async () => {
    const command = 'echo in-flight > note; sleep 600'
    await stack.api.start(play(['bash', { command, description: 'work' }]), { session: 'busy' })
    await until('the command to write', () => isStored('in-flight'))
    const [{ id, family }] = await stack.query(`
      select d.id, family from workspace_drafts d join workspaces on key = workspace
      where session = (select uid from sessions where id = 'busy')`)
    await stack.api.ok('DELETE', '/v1/sessions/busy')
    await erased('in-flight')
    plantPack(family, id)
    await stack.query("update jobs set due = now() where key like $1 || '%'", [family])
    await until('the late upload to go', () => packsOf(family).length === 0)
  })
})

test('an abandoned upload is collected, and one that is under way is not', async () => {
  await bash('echo committed > note', { session: 'uploads' })
  const { key, family } = await workspaceOf('uploads')
  const committed = packsOf(family)
  const [live, abandoned] = [randomUUID(), randomUUID()]
  const open = (id: string, age: string) =>
    stack.query(
      `insert into workspace_drafts (id, tenant, workspace, bases, opened_at)
       values ($1, 'default', $2, '{}', now() - $3::interval)`,
      [id, key, age],
    )
  await open(live, '1 hour')
  const packs = [live, abandoned].map((draft) => plantPack(family, draft))
  await open(abandoned, '2 days')
  await until('the collection', () => !packsOf(family).includes(packs[1]))
  expect(packsOf(family).sort()).toEqual([...committed, packs[0]].sort())
})

test('no object is deleted until a backup has ended', async () => {
  await bash('echo backed-up > note', { session: 'dumped' })
  const { family } = await workspaceOf('dumped')
  await stack.query("insert into workspace_settings values ('backup', now() + interval '1 hour')")
  await stack.api.ok('DELETE', '/v1/sessions/dumped')
  const replica = stack.replica('session-store')
  await until('the collection to wait', () => replica.output.includes('waits for a backup'))
  expect(packsOf(family)).not.toEqual([])

  await stack.query("delete from workspace_settings where name = 'backup'")
  await until('the objects to go', async () => {
    await stack.query("update jobs set due = now() where key like $1 || '%'", [family])
    return packsOf(family).length === 0
  })
})
