import { hash } from 'node:crypto'
import { existsSync, globSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type S3, startS3 } from '../fixture/s3.ts'
import { type Deployment, startDeployment } from './deployment.ts'
import { bash } from './history.ts'
import { CURRENT, describeReleases, SERVICES } from './releases.ts'
import { filesOf, survey } from './survey.ts'

const agent = (id: string, command: string) => ({
  id,
  name: 'drover-harness/agent',
  config: { setup: { command } },
})
const patch = [
  {
    insert: [
      agent('prepared', 'echo ran >> runs'),
      agent('slow', 'echo ran >> half; test -e go || sleep 600'),
    ],
  },
]

const EVERY_KIND = `touch $'\\xff\\n'; seq 300000 > big; mkdir ro empty; touch ro/f; chmod 500 ro; ln -s /nowhere link; touch -d 2001-02-03 dated`
const LISTING = `find . -mindepth 1 -printf '%p %y %m %l\\n' | LC_ALL=C sort | md5sum; md5sum big; date -r dated +%s`

/** One story, in order: the workspaces move from the shared volume to S3, and the volume goes. */
await describeReleases('a move to S3 of the workspaces of', (old) => {
  let deployment: Deployment
  let s3: S3
  let api: Api
  let volume: string
  let listing: string
  let before: Awaited<ReturnType<typeof surveyAll>>

  const upload = (session: string, path: string) =>
    api.ok('PUT', `/v1/sessions/${session}/files/${path}`, path, { 'content-type': 'text/plain' })
  const run = async (session: string, command: string, more = {}) =>
    (await api.run(bash(command), { session, ...more })).text

  /** Each session's files and diffs, and the files of a fork at the end of each of its turns. */
  async function surveyAll() {
    const all: Record<string, object> = {}
    for (const id of ['parent', 'talker', 'writer', 'uploaded', 'prepared']) {
      const { files, diffs } = await survey(api, id)
      const forks: object[] = []
      for (const { seq: at } of await api.events(id, 'turn/end'))
        forks.push(await filesOf(api, (await api.ok('POST', `/v1/sessions/${id}/fork`, { at })).id))
      all[id] = { files, diffs, forks }
    }
    return all
  }

  async function storeWorkspaces() {
    const child = ['subagent', { description: 'Help', prompt: bash('echo child > child') }] as const
    await api.run(
      play(['bash', { command: 'echo 1 > f' }], [...child], ['bash', { command: 'echo 2 >> f' }]),
      { session: 'parent' },
    )
    await api.run('Just talk.', { session: 'parent' })
    await upload('parent', 'upload')
    await run('parent', 'rm child; mkdir child; echo 3 >> f')

    const shared = { workspace: 'team' }
    await run('writer', 'echo early > f', shared)
    await api.run('Just talk.', { session: 'talker', ...shared })
    await run('writer', 'echo late > f')

    await run('gone', 'echo orphan > f', { workspace: 'orphan' })
    await api.ok('DELETE', '/v1/sessions/gone')
    await api.ok('POST', '/v1/sessions', { id: 'uploaded' })
    await upload('uploaded', 'only')
    await run('prepared', 'true', { agent: 'prepared' })
    await run('damaged', 'echo lost > f')
    await run('damaged', 'echo kept > f')
    rmSync(globSync(join(volume, `*/*/*/objects/${hash('sha256', 'lost\n')}`))[0]!)
    listing = await run('kinds', `${EVERY_KIND}; ${LISTING}`)
    await run('kinds', 'chmod 700 ro; rm -r ./*')

    await api.ok('POST', '/v1/sessions', { id: 'slow', agent: 'slow' })
    await upload('slow', 'earlier')
    await api.start(bash('true'), { id: 'slow', session: 'slow' })
    await until('the setup', () => globSync(join(volume, '*/*/*/files/half')).length > 0)
  }

  beforeAll(async () => {
    ;[deployment, s3] = await Promise.all([startDeployment({ patch }), startS3()])
    volume = deployment.stack.env.DROVER_WORKSPACES!
    const server = await deployment.start(old, SERVICES)
    api = server.api()
    await storeWorkspaces()
    before = await surveyAll()
    await server.kill()

    const DROVER_WORKSPACES = join(deployment.stack.dir, 'private')
    api = (await deployment.start(CURRENT, SERVICES, { ...s3.env, DROVER_WORKSPACES })).api()
  })
  afterAll(() => Promise.all([deployment?.stop(), s3?.stop()]))

  test('never shows an old workspace as empty while no process sees the volume', async () => {
    const [reply, text] = await Promise.all([
      api.send('GET', '/v1/sessions/uploaded/files'),
      run('new', 'echo works'),
    ])
    expect(reply.body.detail).toContain('files from before the upgrade')
    expect(text).toContain('works')
  })

  test('survives the death of the replica that reads the volume, and says when that may go', async () => {
    const { stack, start } = deployment
    const reader = await start(CURRENT, ['api'], s3.env)
    s3.proxy.silence()
    await until(
      'a reading',
      async () => (await stack.query('select from workspace_drafts')).length > 0,
    )
    await reader.kill()
    s3.proxy.cut()
    s3.proxy.heal()
    const metrics = async () => (await api.fetch('GET', '/metrics')).text()
    expect(await metrics()).toMatch(/^drover_old_workspaces\S* [1-9]/m)

    const next = await start(CURRENT, ['api'], s3.env)
    await until('the take-over', async () => /^drover_old_workspaces\S* 0$/m.test(await metrics()))
    await next.kill('SIGTERM')
    expect(existsSync(join(volume, 'default/named/team/files/f'))).toBe(true)
    rmSync(volume, { recursive: true })
  })

  test('keeps files, diffs and fork points', async () => {
    expect(JSON.stringify(before.parent)).toContain('+child')
    expect(await surveyAll()).toEqual(before)
    expect(await run('finder', 'cat f', { workspace: 'orphan' })).toContain('orphan')

    const { seq: at } = await api.event('kinds', 'turn/end')
    const { id } = await api.ok('POST', '/v1/sessions/kinds/fork', { at })
    expect(await run(id, LISTING)).toBe(listing)
  })

  test('loses only the diffs that need a damaged snapshot', async () => {
    expect(await run('damaged', 'cat f')).toBe('kept\n')
    expect(await api.send('GET', '/v1/sessions/damaged/turns/1/diff')).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining('damaged before the upgrade') },
    })
  })

  test('keeps a finished setup, and undoes an unfinished one', async () => {
    expect(await run('prepared', 'cat runs')).toBe('ran\n')
    await api.outcome('slow')
    expect(await filesOf(api, 'slow')).toMatchObject([{ path: 'earlier' }])
    await upload('slow', 'go')
    expect(await run('slow', 'cat half')).toBe('ran\n')
  })
})
