import { execFileSync, spawn } from 'node:child_process'
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { WorkspaceRef } from '@drover/plugin'
import { afterAll, describe, expect, test } from 'vitest'
import { LocalFileSystem } from './local-fs.ts'
import { readWhole } from './read-whole.ts'
import { LocalWorkspaces } from './workspaces.ts'

const base = realpathSync(mkdtempSync(join(tmpdir(), 'drover-fs-')))
afterAll(() => rmSync(base, { recursive: true }))

const workspaces = new LocalWorkspaces(
  { env: { HOME: join(base, 'home'), DROVER_HOME: join(base, 'home/data') } } as any,
  undefined,
)
const fs = new LocalFileSystem()
const outside = join(base, 'outside')
mkdirSync(outside)
writeFileSync(join(outside, 'f'), 'outside')

let count = 0
function session(script: string, kind: any = { kind: 'own' }) {
  const info = { tenant: 't', id: 's', uid: `u${++count}`, agent: 'a', workspace: kind }
  const workspace = workspaces.of(info)
  const sh = (command: string) =>
    execFileSync('bash', ['-ec', command], { cwd: workspace.root, encoding: 'utf8' })
  if (script) mkdirSync(workspace.root, { recursive: true })
  if (script) sh(script)
  return { info, workspace: workspaces.of(info), sh }
}
const read = async (workspace: WorkspaceRef, path: string) =>
  `${await readWhole(await fs.open(workspace, path), 1000)}`
const write = (workspace: WorkspaceRef, path: string, text = 'new', options = {}) =>
  fs.write(workspace, path, Buffer.from(text), options)
const outcome = (promise: Promise<unknown>) =>
  promise.then(
    () => 'ok',
    ({ code }) => code,
  )

describe('a path', () => {
  test('is followed through links that stay inside, and the file keeps its mode', async () => {
    const { workspace, sh } = session(
      'mkdir d; echo old > d/b; chmod 750 d/b; ln -s d/b a; ln -s /workspace/d abs; ln -s later dangling',
    )
    expect(await write(workspace, 'a')).toMatchObject({ path: 'd/b' })
    await write(workspace, 'dangling')
    expect(await read(workspace, '/workspace/abs/../d/./b')).toBe('new')
    expect(sh('stat -c %a d/b; ls -AF . d')).toBe(
      '750\n.:\na@\nabs@\nd/\ndangling@\nlater\n\nd:\nb*\n',
    )
  })

  test('that leads out is refused, dangling or not, and nothing is made', async () => {
    const { workspace } = session(`ln -s ${outside} out; ln -s ../other/new dangling`)
    for (const path of [
      'out/f',
      'out/x/y',
      'dangling',
      '../x',
      '/workspace2/x',
      join(outside, 'f'),
    ]) {
      expect(
        [await outcome(read(workspace, path)), await outcome(write(workspace, path))],
        path,
      ).toEqual(['FORBIDDEN', 'FORBIDDEN'])
    }
    expect([readdirSync(outside), readdirSync(workspace.state)]).toEqual([['f'], ['files']])
  })

  test('to a FIFO, a folder or a loop of links is refused without waiting', async () => {
    const { workspace } = session('mkfifo pipe; mkdir d; ln -s loop loop; touch f')
    for (const path of ['pipe', 'd', '.', 'loop', 'f/x', 'a\0b', 'x'.repeat(300)]) {
      expect(
        [await outcome(read(workspace, path)), await outcome(write(workspace, path))],
        path,
      ).toEqual(Array(2).fill('INVALID_REQUEST'))
    }
  })

  test('stays inside while another process swaps a folder for a link', async () => {
    const { workspace } = session(`mkdir real; echo -n inside > real/f; ln -s ${outside} link`)
    const swap = `for (const end = Date.now() + 20000; Date.now() < end; ) for (const name of ['real', 'link'])
      try { fs.renameSync(name, 'd'); fs.renameSync('d', name) } catch { fs.rmSync('d', { recursive: true, force: true }) }`
    const swapper = spawn(process.execPath, ['-e', swap], { cwd: workspace.root, stdio: 'ignore' })
    const seen = new Set<string>()
    for (let round = 0; round < 500 || !seen.has('FORBIDDEN'); round++)
      seen.add(await read(workspace, 'd/f').catch(({ code }) => code))
    swapper.kill()
    await once(swapper, 'exit')
    expect(seen).not.toContain('outside')
  })

  test("in a user's directory reaches neither .git nor Drover's data", async () => {
    const { workspace } = session('mkdir -p .git/hooks sub; ln -s .git/hooks h; touch .netrc', {
      kind: 'host',
      path: join(base, 'home'),
    })
    for (const path of [
      '.git/hooks/x',
      'h/x',
      'sub/.GIT/config',
      'sub/new/.git',
      'data/x',
      '.netrc',
      '.bashrc',
    ])
      expect(await outcome(write(workspace, path)), path).toBe('FORBIDDEN')
    expect((await fs.list(workspace, '.')).map(({ path }) => path)).toEqual(['h', 'sub'])
    expect(await fs.list(workspace, 'sub')).toEqual([])
  })

  test("in a user's directory neither changes a bare repository nor completes one", async () => {
    const { workspace } = session('git init -q --bare old', {
      kind: 'host',
      path: join(base, 'bare'),
    })
    for (const path of ['a/config', 'a/HEAD', 'a/objects/x', 'b/objects/x', 'b/refs/x'])
      await write(workspace, path)
    for (const path of ['old/config', 'old/hooks/update', 'a/refs/x', 'a/commondir', 'b/HEAD'])
      expect(await outcome(write(workspace, path)), path).toBe('FORBIDDEN')
  })
})

test('of writes that expect the same content, one wins, and a failed write leaves nothing', async () => {
  const { workspace } = session('echo -n old > f')
  const outcomes = await Promise.all(
    [0, 1, 2, 3].map((n) =>
      outcome(write(workspace, 'f', `${n}`, { expect: hash('sha256', 'old') })),
    ),
  )
  expect(outcomes.toSorted()).toEqual(['CONFLICT', 'CONFLICT', 'CONFLICT', 'ok'])
  async function* broken() {
    yield Buffer.from('half')
    throw new Error('cut off')
  }
  await expect(fs.write(workspace, 'f', broken())).rejects.toThrow('cut off')
  expect([await read(workspace, 'f'), readdirSync(workspace.root)]).toEqual([
    `${outcomes.indexOf('ok')}`,
    ['f'],
  ])
})
