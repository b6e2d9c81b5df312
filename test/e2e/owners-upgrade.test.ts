import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { startIssuer } from '../fixture/issuer.ts'
import { play } from '../fixture/model.ts'
import { API_KEY } from '../fixture/stack.ts'
import { startDeployment } from '../upgrade/deployment.ts'
import { CURRENT, describeReleases, SERVICES } from '../upgrade/releases.ts'

/** Its backslash and `u` must not be taken for an escape. */
const CAROL = String.raw`CORP\ucarol`

const write = (content: string) => play(['write', { file_path: 'note', content }])
const delegate = (prompt: string) => play(['subagent', { description: 'help', prompt }])
const fork = async (api: Api, id: string): Promise<string> =>
  (await api.ok('POST', `/v1/sessions/${id}/fork`)).id

async function noteIn(api: Api, workspace: string) {
  const { id } = await api.ok('POST', '/v1/sessions', { workspace })
  const response = await api.fetch('GET', `/v1/sessions/${id}/files/note`)
  return response.ok ? response.text() : 'empty'
}

async function chat(api: Api, threadId: string, runId: string) {
  const body = { threadId, runId, messages: [{ id: runId, role: 'user', content: 'hello' }] }
  expect(await (await api.fetch('POST', '/v1/ag-ui/default', body)).text()).toContain(
    'RUN_FINISHED',
  )
}

async function upgradeFrom(release: string) {
  const issuers = [await startIssuer(), await startIssuer()]
  onTestFinished(() => void issuers.map((issuer) => issuer.stop()))
  const scopes = ['read', 'run']
  const rows = [
    { ...issuers[1]!.config, tenant: 'default', scopes },
    { ...issuers[0]!.config, tenant: 'default', scopes },
  ]
  const oidc = (issuers: object[]) => ({ id: 'oidc', config: { issuers } })
  const { stack, start, stop } = await startDeployment({ patch: [oidc(rows)] })
  onTestFinished(stop)
  const tokens = await Promise.all(['alice', 'bob', CAROL].map((sub) => issuers[0]!.token({ sub })))
  const clients = (url: string) =>
    [...tokens, API_KEY].map((key) => new Api(url, key)) as [Api, Api, Api, Api]

  const old = await start(release, SERVICES)
  let [alice, bob, carol, key] = clients(old.api().url)
  const owners: Record<string, string | undefined> = {}
  const expectOwner = (id: string, subject?: string) => {
    owners[id] = subject && `oidc:${subject}`
    return id
  }

  await alice.run('hello \0\ud800', {
    session: expectOwner('chat', 'alice'),
    metadata: { owner: 'oidc:bob', odd: '\0\ud800' },
  })
  const silentFork = expectOwner(await fork(alice, 'chat'), 'alice')
  expectOwner(await fork(alice, silentFork), 'alice')
  await bob.run('a later message changes nothing', { session: 'chat' })
  const bobsFork = expectOwner(await fork(bob, 'chat'), 'bob')
  await bob.run('mine now', { session: bobsFork })
  expectOwner(await fork(bob, bobsFork), 'bob')
  await carol.run('hello', { session: expectOwner('carols', CAROL) })
  await key.run('hello', { session: expectOwner('backend'), metadata: { principal: 'oidc:alice' } })
  await alice.run('hello', { session: 'backend' })
  await alice.ok('POST', '/v1/sessions', { id: expectOwner('no-message') })

  await alice.run('hello', { session: 'reused' })
  expectOwner(await fork(alice, 'reused'), 'alice')
  await alice.ok('DELETE', '/v1/sessions/reused')
  await bob.run('hello', { session: expectOwner('reused', 'bob') })

  const exported = await (await alice.fetch('GET', '/v1/sessions/chat/export')).text()
  for (const id of [expectOwner('imported'), expectOwner('continued', 'bob'), 'deleted-import'])
    await bob.ok('POST', `/v1/sessions/import?id=${id}`, exported)
  await bob.run('hello', { session: 'continued' })
  for (const source of ['imported', 'deleted-import']) expectOwner(await fork(bob, source))
  await bob.ok('DELETE', '/v1/sessions/deleted-import')

  await alice.ok('POST', '/v1/sessions', { id: expectOwner('delegates', 'alice') })
  await alice.run('hello', { session: 'delegates' })
  await bob.run(delegate(delegate('hello')), { session: 'delegates' })
  const subagents = (await key.ok('GET', '/v1/sessions')).items.filter(({ parent }: any) => parent)
  expect(subagents.map(({ id }: any) => expectOwner(id, 'alice'))).toHaveLength(2)

  for (const [api, subject, workspace] of [
    [alice, 'alice', 'solo'],
    [alice, 'alice', 'pair'],
    [bob, 'bob', 'pair'],
    [bob, 'bob', 'mixed'],
    [key, undefined, 'mixed'],
    [key, undefined, 'house'],
  ] as const)
    expectOwner((await api.run(write(workspace), { workspace })).session, subject)
  await key.ok('POST', '/v1/sessions', {
    id: expectOwner('prepared', 'alice'),
    workspace: 'uploaded',
  })
  await key.ok('PUT', '/v1/sessions/prepared/files/note', 'uploaded')
  await alice.run('hello', { session: 'prepared' })
  await alice.run('hello', { session: expectOwner('visited', 'alice'), workspace: 'visited' })
  await key.run(write('visited'), { session: 'visited' })
  await chat(alice, expectOwner('thread', 'alice'), 'r1')
  const once = (api: Api, idempotencyKey: string) =>
    api.ok('POST', '/v1/runs', { content: 'once' }, { 'idempotency-key': idempotencyKey })
  const [alicesRun, keysRun] = [await once(alice, 'k1'), await once(key, 'k2')]
  expectOwner(alicesRun.session, 'alice')
  expectOwner(keysRun.session)
  const forkOnce = () => alice.ok('POST', '/v1/sessions/chat/fork', {}, { 'idempotency-key': 'k3' })
  const keyedFork = expectOwner((await forkOnce()).id, 'alice')
  const { turns } = await key.ok('GET', '/v1/usage')
  await old.kill('SIGTERM')

  // Either issuer's Alice could have made them, so neither gets them until the operator says which.
  const undecided = await start(CURRENT, SERVICES)
  for (const issuer of issuers)
    expect(
      (await undecided.api(await issuer.token({ sub: 'alice' })).ok('GET', '/v1/sessions')).items,
    ).toEqual([])
  await undecided.kill('SIGTERM')
  writeFileSync(
    stack.patchFile,
    JSON.stringify([oidc([rows[0]!, { ...rows[1], legacySessions: true }])]),
  )

  const url = (await start(CURRENT, SERVICES)).api().url
  ;[alice, bob, carol, key] = clients(url)
  const listed = async (api: Api) => (await api.ok('GET', '/v1/sessions?limit=100')).items
  expect(
    Object.fromEntries((await listed(key)).map(({ id, owner }: any) => [id, owner])),
  ).toStrictEqual(owners)
  expect((await key.ok('GET', '/v1/usage')).turns).toBe(turns)

  // Alice's namesake at the other issuer signs in first, and still gets nothing.
  expect(await listed(new Api(url, await issuers[1]!.token({ sub: 'alice' })))).toEqual([])
  expect(await listed(key.as('alice'))).toEqual([])
  for (const [api, subject] of [
    [alice, 'alice'],
    [bob, 'bob'],
    [carol, CAROL],
  ] as const) {
    const own = Object.keys(owners).filter((id) => owners[id] === `oidc:${subject}`)
    expect((await listed(api)).map(({ id }: any) => id).toSorted()).toEqual(own.toSorted())
  }

  expect([await once(alice, 'k1'), await once(key, 'k2')]).toEqual([alicesRun, keysRun])
  expect((await forkOnce()).id).toBe(keyedFork)
  for (const name of ['k1', 'k2'])
    expect([alicesRun.id, keysRun.id]).not.toContain((await once(bob, name)).id)

  for (const api of [bob, alice]) await chat(api, 'thread', 'r2')
  expect(await alice.events('thread', 'turn/end')).toHaveLength(2)

  const notes = (api: Api) =>
    Promise.all(['solo', 'pair', 'mixed', 'house'].map((name) => noteIn(api, name)))
  expect(await notes(alice)).toEqual(['solo', 'pair', 'empty', 'empty'])
  expect(await notes(bob)).toEqual(['empty', 'pair', 'mixed', 'empty'])
  expect(await notes(carol)).toEqual(['empty', 'empty', 'empty', 'empty'])
  expect(await notes(key)).toEqual(['empty', 'empty', 'mixed', 'house'])

  for (const api of [alice, key])
    for (const name of ['uploaded', 'visited']) expect(await noteIn(api, name)).toBe(name)

  const onDisk = () =>
    readdirSync(join(stack.dir, 'workspaces/default/named'))
      .filter((name) => existsSync(join(stack.dir, 'workspaces/default/named', name, 'files')))
      .toSorted()
  await key.ok('DELETE', '/v1/users/oidc:alice')
  expect(onDisk()).toEqual(['house', 'mixed', 'pair', 'uploaded', 'visited'])
  expect(await noteIn(alice, 'pair')).toBe('empty')
  await key.ok('DELETE', '/v1/users/oidc:bob')
  expect(onDisk()).toEqual(['house', 'mixed', 'uploaded', 'visited'])
}

await describeReleases('sessions, keys and workspaces of', (release, { format }) => {
  // Later formats store owners.
  test.runIf(format === 1)('go to whoever created them', () => upgradeFrom(release))
})
