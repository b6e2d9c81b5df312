import { hash, randomBytes } from 'node:crypto'
import { buffer } from 'node:stream/consumers'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { MemoryObjects } from '../../../../test/fixture/objects.ts'
import { decompress } from './packs.ts'
import { Trees } from './trees.ts'
import type { Edit, Tree } from './types.ts'

const UPLOAD = { draft: 'd' }
const treesIn = (objects = new MemoryObjects()) =>
  new Trees(objects, { tenant: 'acme', family: 'f' }, new AbortController().signal)

const file = (path: string, text: string, mode = 0o644): Edit => ({
  path,
  to: { kind: 'file', mode, data: Buffer.from(text) },
})
const link = (path: string, target: string): Edit => ({
  path,
  to: { kind: 'link', mode: 0o777, target: Buffer.from(target) },
})
const gone = (path: string): Edit => ({ path, to: undefined })

async function filesOf(trees: Trees, tree: Tree): Promise<Record<string, string>> {
  const files: Record<string, string> = {}
  for await (const { path, after } of trees.changes(undefined, tree))
    files[path] = `${await after?.read()}`
  return files
}

const pathOf = (...levels: string[][]) =>
  fc
    .tuple(...levels.map((names) => fc.constantFrom(...names)))
    .map((names) => names.filter(Boolean).join('/'))
const editsOf = (path: fc.Arbitrary<string>, text: fc.Arbitrary<string>) =>
  fc.array(
    fc.tuple(path, fc.option(text, { freq: 3 })).map(([at, to]) => (to ? file(at, to) : gone(at))),
  )

describe('paths', async () => {
  const trees = treesIn()
  const tree = await trees.edit(
    undefined,
    [
      file('src/a.txt', 'A'),
      file('src/locked', '', 0o444),
      file('run', '', 0o755),
      link('lib', 'src'),
      link('src/absolute', '/workspace/lib/../run'),
      link('dangling', 'new/file'),
      link('escape', '/etc/passwd'),
      link('loop', 'loop'),
    ],
    UPLOAD,
  )

  test.each([
    ['.', '.', 'directory'],
    ['/workspace/src//./a.txt', 'src/a.txt', 'file'],
    ['lib/a.txt', 'src/a.txt', 'file'],
    ['lib/absolute', 'run', 'file'],
  ])('%s is %s', async (given, path, type) => {
    expect(await trees.stat(tree, given)).toMatchObject({ path, type })
  })

  test.each([
    ['missing', 'FILE_NOT_FOUND'],
    ['dangling', 'FILE_NOT_FOUND'],
    ['missing/../run', 'FILE_NOT_FOUND'],
    ['..', 'FORBIDDEN'],
    ['/workspaces/run', 'FORBIDDEN'],
    ['~/file', 'FORBIDDEN'],
    ['escape', 'FORBIDDEN'],
    ['loop', 'INVALID_REQUEST'],
    ['src', 'INVALID_REQUEST'],
    ['run/inside', 'INVALID_REQUEST'],
    ['a\0b', 'INVALID_REQUEST'],
  ])('opening %j fails with %s', async (path, code) => {
    await expect(trees.open(tree, path)).rejects.toMatchObject({ code })
  })

  test('a folder is listed in pages', async () => {
    expect(await trees.list(tree, 'lib', { after: 'src/a.txt', limit: 1 })).toEqual([
      { path: 'src/absolute', type: 'symlink', size: 0 },
    ])
  })

  test('a page shows what was written since the page before', async () => {
    const [first] = await trees.list(tree, 'src', { limit: 1 })
    const written = await trees.withFile(tree, 'src/a.txt2', Buffer.from('x'), UPLOAD)
    const page = { after: first?.path, limit: 1 }
    expect(await trees.list(written.tree, 'src', page)).toMatchObject([{ path: 'src/a.txt2' }])
    expect(await trees.list(tree, 'src', page)).toMatchObject([{ path: 'src/absolute' }])
    expect(await trees.list(tree, 'src', { after: 'src/z' })).toEqual([])
  })

  test('a write follows links, creates folders and keeps a mode', async () => {
    const created = await trees.withFile(tree, 'dangling', Buffer.from('é'), UPLOAD)
    expect(created.entry).toEqual({ path: 'new/file', type: 'file', size: 2 })
    const written = await trees.withFile(created.tree, 'run', Buffer.from('x'), UPLOAD)
    const changes = await Array.fromAsync(trees.changes(tree, written.tree))
    expect(changes.map(({ path, after }) => `${path} ${after?.mode}`)).toEqual([
      'new/file 100644',
      'run 100755',
    ])
  })

  test.each([
    ['src/locked', {}, 'FORBIDDEN'],
    ['src', {}, 'INVALID_REQUEST'],
    ['é'.repeat(128), {}, 'INVALID_REQUEST'],
    [`${'d/'.repeat(257)}file`, {}, 'TOO_LARGE'],
    ['src/a.txt', { expect: null }, 'CONFLICT'],
    ['src/a.txt', { expect: hash('sha256', 'B') }, 'CONFLICT'],
    ['new', { limit: { bytes: 100, files: 9 } }, 'TOO_LARGE'],
  ])('write %# is refused', async (path, options, code) => {
    const write = trees.withFile(tree, path, Buffer.from('x'), { ...UPLOAD, ...options })
    await expect(write).rejects.toMatchObject({ code })
  })

  test('a stream is stored whole, and an endless one stops at the limit', async () => {
    const chunk = randomBytes(3_000_001)
    async function* stream(chunks: number) {
      while (chunks-- > 0) yield chunk
    }
    const options = { ...UPLOAD, expect: hash('sha256', 'A'), limit: { bytes: 1e7, files: 100 } }
    const written = await trees.withFile(tree, 'src/a.txt', stream(3), options)
    const stored = await buffer((await trees.open(written.tree, 'src/a.txt')).chunks)
    expect(stored.equals(Buffer.concat([chunk, chunk, chunk]))).toBe(true)
    const endless = trees.withFile(tree, 'src/a.txt', stream(Infinity), options)
    await expect(endless).rejects.toMatchObject({ code: 'TOO_LARGE' })
  })
})

describe('a merge', () => {
  test('takes each path from the side that changed it, and theirs if both did', async () => {
    const path = pathOf(['', 'a', 'b'], ['', 'c'], ['1', '2'])
    const edits = editsOf(path, fc.constantFrom('x', 'y', 'z'))
    const property = fc.asyncProperty(edits, edits, edits, async (first, left, right) => {
      const trees = treesIn()
      const base = await trees.edit(undefined, first, UPLOAD)
      const [ours, theirs] = await Promise.all(
        [left, right].map((side) => trees.edit(base, side, UPLOAD)),
      )
      const [b, o, t] = await Promise.all([base, ours, theirs].map((tree) => filesOf(trees, tree)))
      const paths = Object.keys({ ...b, ...o, ...t }).sort()
      const { tree, clashes } = await trees.merge(base, ours, theirs, UPLOAD)
      expect(await filesOf(trees, tree)).toEqual(
        Object.fromEntries(paths.map((at) => [at, t[at] === b[at] ? o[at] : t[at]])),
      )
      expect(clashes).toEqual(paths.filter((at) => new Set([b[at], o[at], t[at]]).size === 3))
    })
    await fc.assert(property, { seed: 3, numRuns: 150 })
  })

  test.each([
    ['a deleted folder, with a new file', [gone('a')], [file('a/2', 'T')], { 'a/2': 'T' }, []],
    ['a new file, with a deleted folder', [file('a/2', 'O')], [gone('a')], { 'a/2': 'O' }, []],
    ['an edit, with a deleted folder', [file('a/1', 'O')], [gone('a')], {}, ['a/1']],
    [
      'an edit, with a file for its folder',
      [file('a/1', 'O')],
      [file('a', 'T')],
      { a: 'T' },
      ['a'],
    ],
  ])('of %s', async (_name, ours, theirs, files, clashes) => {
    const trees = treesIn()
    const base = await trees.edit(undefined, [file('a/1', 'B')], UPLOAD)
    const sides = [await trees.edit(base, ours, UPLOAD), await trees.edit(base, theirs, UPLOAD)]
    const merged = await trees.merge(base, sides[0], sides[1], UPLOAD)
    expect([await filesOf(trees, merged.tree), merged.clashes]).toEqual([files, clashes])
  })
})

describe('a collection', () => {
  const storedText = async ({ objects }: MemoryObjects): Promise<string> =>
    (await Promise.all([...objects.values()].map(decompress))).join()

  test('keeps every file of its roots, and no other content', async () => {
    const edits = editsOf(pathOf(['a', 'b'], ['', 'a', 'b'], ['', 'c']), fc.uuid())
    const commits = fc.array(fc.record({ edits, parent: fc.nat(), isKept: fc.boolean() }))
    const property = fc.asyncProperty(commits, async (commits) => {
      const objects = new MemoryObjects()
      const trees = treesIn(objects)
      const all: Tree[] = [undefined]
      for (const { edits, parent } of commits)
        all.push(await trees.edit(all[parent % all.length], edits, UPLOAD))
      const roots = all.slice(1).filter((_, index) => commits[index].isKept)
      const expected = await Promise.all(roots.map((tree) => filesOf(trees, tree)))
      await trees.collect(async () => ({ trees: roots, drafts: [] }), { scrub: true })

      const fresh = treesIn(objects.reopened())
      expect(await Promise.all(roots.map((tree) => filesOf(fresh, tree)))).toEqual(expected)
      const left = (await storedText(objects)).match(/\w{8}(-\w{4}){3}-\w{12}/g)
      expect(new Set(left)).toEqual(new Set(expected.flatMap(Object.values)))
      if (roots.length === 0) expect(objects.objects.size).toBe(0)
    })
    await fc.assert(property, { seed: 4, numRuns: 80 })
  })

  test('spares a live draft, and one that opens after the roots were read', async () => {
    const objects = new MemoryObjects()
    const trees = treesIn(objects)
    for (const draft of ['live', 'revoked']) await trees.edit(undefined, [file('a', '')], { draft })
    await trees.collect(async () => {
      await trees.edit(undefined, [file('a', '')], { draft: 'late' })
      return { trees: ['unrecorded: too large'], drafts: ['live'] }
    })
    const drafts = [...objects.objects.keys()].map((key) => key.split('.')[0])
    expect(drafts).toEqual(['acme/f/live', 'acme/f/late'])
  })

  test('does not bring back what another one removed meanwhile', async () => {
    const objects = new MemoryObjects()
    const trees = treesIn(objects)
    const all = await trees.edit(
      undefined,
      [file('1', 'one'), file('2', 'two'), file('3', 'three')],
      UPLOAD,
    )
    const two = await trees.edit(all, [gone('3')], UPLOAD)
    const one = await trees.edit(two, [gone('2')], UPLOAD)
    let roots = { trees: [one, two], drafts: [] }
    const slow = objects.reopened()
    slow.put = async (key, data) => {
      roots = { trees: [one], drafts: [] }
      await trees.collect(async () => roots, { scrub: true })
      await objects.put(key, data)
    }
    await treesIn(slow).collect(async () => roots, { scrub: true })
    expect((await storedText(objects)).match(/one|two|three/g)).toEqual(['one'])
  })

  test('deletes nothing if a listing cannot be read', async () => {
    const objects = new MemoryObjects()
    const trees = treesIn(objects)
    const first = await trees.edit(undefined, [file('a', 'kept')], UPLOAD)
    const second = await trees.edit(first, [file('b', '')], UPLOAD)
    objects.objects.delete([...objects.objects.keys()][1])
    const collection = trees.collect(async () => ({ trees: [second], drafts: [] }))
    await expect(collection).rejects.toThrow('is missing')
    expect(await storedText(objects)).toContain('kept')
  })
})
