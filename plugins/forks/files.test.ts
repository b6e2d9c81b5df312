import { execFileSync } from 'node:child_process'
import { globSync, mkdtempSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../../test/fixture/api.ts'
import { play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

let stack: Stack
let api: Api

const bash = (command: string): [string, object] => ['bash', { command }]
const write = (file_path: string, content: string): [string, object] => [
  'write',
  { file_path, content },
]
const turn = (session: string, ...calls: Parameters<typeof play>) =>
  api.run(play(...calls), { session })
const put = (session: string, path: string, body: string | Buffer) =>
  api.send('PUT', `/v1/sessions/${session}/files/${path}`, body, { 'content-type': 'text/plain' })
const get = async (session: string, path: string) =>
  (await api.fetch('GET', `/v1/sessions/${session}/files/${path}`)).text()
const list = async (session: string, folder = '.') =>
  (await api.ok('GET', `/v1/sessions/${session}/files?path=${folder}`)).items.map(
    ({ path }) => path,
  )
const diff = async (session: string, turn: number) =>
  (await api.ok('GET', `/v1/sessions/${session}/turns/${turn}/diff`)).patch
const changed = async (session: string, turn: number) =>
  (await diff(session, turn)).match(/(?<=^diff --git a\/)\S+/gm) ?? []
const fork = async (session: string, at?: number) =>
  (await api.ok('POST', `/v1/sessions/${session}/fork`, { at })).id
const endsOf = async (session: string) =>
  (await api.events(session, 'turn/end')).map(({ seq }) => seq)

describe('committed files', () => {
  beforeAll(async () => {
    stack = await startStack({
      patch: [{ id: 'workspaces', config: { limit: { megabytes: 8 } } }],
    })
    api = stack.api
  })
  afterAll(() => stack?.stop())

  test('of concurrent uploads are all kept, and one past the size limit leaves nothing', async () => {
    await api.ok('POST', '/v1/sessions', { id: 'uploads' })
    const names = Array.from({ length: 20 }, (_, index) => `in/${index + 10}`)
    const replies = await Promise.all([
      ...names.map((name) => put('uploads', name, name)),
      ...names.map((name) => put('uploads', 'same', name)),
    ])
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]))
    expect(await Promise.all(names.map((name) => get('uploads', name)))).toEqual(names)
    expect(names).toContain(await get('uploads', 'same'))

    const rivals = await Promise.all([put('uploads', 'x', 'file'), put('uploads', 'x/y', 'below')])
    expect(rivals.map(({ status }) => status).sort()).toEqual([200, 400])
    const halves = await Promise.all(
      ['a', 'b'].map((name) => put('uploads', name, Buffer.alloc(5e6))),
    )
    expect(halves.map(({ status }) => status).sort()).toEqual([200, 413])
    expect(await list('uploads')).toHaveLength(4)
    expect(await stack.query('select from workspace_drafts')).toEqual([])
  })

  test("are left out of a diff if the workspace's .gitignore files name them", async () => {
    await turn(
      'ignoring',
      bash(
        'mkdir app; echo one > app/main; echo node_modules/ > app/.gitignore; echo "*.log" > .gitignore',
      ),
    )
    await turn(
      'ignoring',
      bash(
        'cd app; echo two > main; mkdir -p node_modules/x; touch node_modules/x/{1..50} out.log',
      ),
    )
    await turn('ignoring', bash('rm -r app'))
    expect(await changed('ignoring', 2)).toEqual(['app/main'])
    expect(await changed('ignoring', 3)).toEqual(['app/.gitignore', 'app/main'])
  })

  test('come out the same when git applies the diffs of their turns', async () => {
    const listing =
      "find . -type f -printf '%p %m\\n' -exec md5sum {} + -o -type l -printf '%p %l\\n'"
    const fingerprint = `${listing} | LC_ALL=C sort | md5sum`
    const copy = mkdtempSync(join(stack.dir, 'copy-'))
    const scripts = [
      `seq 9 > text; head -c 3000 /dev/urandom > image; printf 'caf\\xe9\\n' > $'caf\\xe9'; ln -s text link`,
      `echo 10 >> text; echo more >> image; chmod +x image; rm link; seq 700000 > link; rm caf*`,
    ]
    for (const [index, script] of scripts.entries()) {
      const { text } = await turn('bytes', bash(`umask 022; ${script}; ${fingerprint}`))
      const input = await diff('bytes', index + 1)
      const command = `umask 022; git apply; ${fingerprint}`
      expect(text).toContain(
        execFileSync('sh', ['-ec', command], { cwd: copy, input }).toString().trim(),
      )
    }
  })

  test("that subagents changed are in their parent's diff and forks, and in a fork's forks", async () => {
    const child = (...calls: Parameters<typeof play>): [string, object] => [
      'subagent',
      { description: 'help', prompt: play(...calls) },
    ]
    await turn(
      'parent',
      child(child(write('grandchild', ''))),
      write('own', ''),
      child(write('child', '')),
    )
    await put('parent', 'upload', '')
    await turn('parent', child(write('later', '')))
    const copy = await fork('parent')
    const [first] = await endsOf('parent')
    for (const session of ['parent', copy]) {
      expect(await changed(session, 1)).toEqual(['child', 'grandchild', 'own'])
      expect(await changed(session, 2)).toEqual(['later'])
      expect(await list(await fork(session, first))).toEqual(['child', 'grandchild', 'own'])
      expect(await list(await fork(session, 1))).toEqual([])
    }
  })

  test('reach a fork of a running session as they were before its turn', async () => {
    await api.ok('POST', '/v1/sessions', { id: 'running' })
    await put('running', 'upload', '')
    const waiting = play(write('early', ''), bash('sleep 600'))
    await api.start(waiting, { session: 'running' })
    await api.event('running', 'tool/result')
    expect(await changed('running', 1)).toEqual(['early'])
    expect(await list(await fork('running'))).toEqual(['upload'])
    await api.ok('POST', '/v1/sessions/running/cancel')
    await api.event('running', 'turn/end')
  })

  test('are not copied for a fork', async () => {
    await turn('large', bash('seq 100000 > numbers'))
    const objects = () => globSync(join(stack.env.DROVER_WORKSPACES!, '.objects/default/*/*'))
    const before = objects()
    expect(before).not.toEqual([])
    expect(await get(await fork('large'), 'numbers')).toBe(await get('large', 'numbers'))
    expect(before).toEqual(expect.arrayContaining(objects()))
  })
})

/** Files and snapshots in memory. A file called `huge` stops snapshots, and `stall` stops copies. */
const PROVIDER = `
import { appendFileSync } from 'node:fs'
import { type Context, DroverError } from 'drover-harness/plugin'

export const service = ['tool-executor', 'api']
const spaces = new Map()
const spaceOf = ({ key }) => spaces.get(key) ?? spaces.set(key, { files: {}, snapshots: new Map() }).get(key)
const versionOf = (text) => text && { mode: '100644', size: text.length, read: async () => Buffer.from(text) }

export function apply(ctx: Context): void {
  ctx.provide('fs', {
    stat: async (_, path) => ({ path, type: 'directory', size: 0 }),
    list: async (workspace) => Object.keys(spaceOf(workspace).files).sort().map((path) => ({ path, type: 'file', size: 1 })),
    async remove(workspace) {
      appendFileSync('removed', workspace.key + '\\n')
      spaceOf(workspace).files = {}
    },
    async open(workspace, path) {
      const text = spaceOf(workspace).files[path]
      if (!text) throw new DroverError('FILE_NOT_FOUND', path)
      return { path, size: text.length, chunks: ReadableStream.from([Buffer.from(text)]), close: async () => {} }
    },
    async write(workspace, path, data) {
      const bytes = Buffer.concat(data instanceof Uint8Array ? [data] : await Array.fromAsync(data))
      spaceOf(workspace).files[path] = bytes.toString()
      return { path, type: 'file', size: bytes.length }
    },
    snapshots: {
      async take(workspace) {
        const { files, snapshots } = spaceOf(workspace)
        if (files.huge) throw new DroverError('TOO_LARGE', 'it is huge')
        const id = crypto.randomUUID()
        snapshots.set(id, { ...files })
        return id
      },
      async fork(from, to, id, others) {
        for (const each of [id, ...others]) spaceOf(to).snapshots.set(each, spaceOf(from).snapshots.get(each))
        spaceOf(to).files = { ...spaceOf(to).snapshots.get(id) }
        if (spaceOf(to).files.stall) await new Promise(() => {})
      },
      async *changes(workspace, ...ids) {
        const [old, now] = ids.map((id) => spaceOf(workspace).snapshots.get(id))
        for (const path of Object.keys({ ...old, ...now }).sort())
          if (old[path] !== now[path]) yield { path, before: versionOf(old[path]), after: versionOf(now[path]) }
      },
      async keep(workspace, ids) {
        const { snapshots } = spaceOf(workspace)
        for (const id of snapshots.keys()) if (!ids.includes(id)) snapshots.delete(id)
      },
    },
  })
}`

describe("a provider's snapshots", () => {
  beforeAll(async () => {
    stack = await startStack({
      files: { 'provider.ts': PROVIDER },
      patch: [{ id: 'fs', disabled: true }, { insert: [{ id: 'memory', name: './provider.ts' }] }],
    })
    api = stack.api
  })
  afterAll(() => stack?.stop())
  const removed = () =>
    globSync(join(stack.dir, 'removed'))
      .map((file) => readFileSync(file, 'utf8'))
      .join()

  test('give diffs and forks, which outlast their source', async () => {
    await turn('source', write('.gitignore', 'cache\n'), write('cache', 'x'), write('one', '1\n'))
    await put('source', 'upload', 'u')
    await turn('source', write('two', '2\n'))
    const [first] = await endsOf('source')
    const [early, late] = [await fork('source', first), await fork('source')]
    expect(await changed('source', 2)).toEqual(['two'])
    await api.ok('DELETE', '/v1/sessions/source')
    await until('the erasure', removed)
    expect(await list(early)).toEqual(['.gitignore', 'cache', 'one'])
    expect(await list(late)).toEqual(['.gitignore', 'cache', 'one', 'two', 'upload'])
    expect(await changed(late, 1)).toEqual(['.gitignore', 'one'])
  })

  test('that could not be taken cost the diff and the fork, with the reason, and not the turn', async () => {
    expect(await turn('huge', write('huge', 'x'))).toMatchObject({ reason: 'completed' })
    for (const reply of [
      await api.send('GET', '/v1/sessions/huge/turns/1/diff'),
      await api.send('POST', '/v1/sessions/huge/fork', {}),
    ])
      expect(reply).toMatchObject({
        status: 409,
        body: { detail: expect.stringContaining('it is huge') },
      })
  })

  test('that were copied for a fork that was never created are removed', async () => {
    await turn('stalled', write('stall', 'x'))
    api.send('POST', '/v1/sessions/stalled/fork', {}).catch(() => {})
    const expire = "update jobs set due = now() where kind = 'fork/abandoned' returning key"
    const { key } = await until('the copy', async () => (await stack.query(expire))[0])
    await expect.poll(removed).toContain(key)
  })
})
