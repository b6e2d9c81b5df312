import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { applySteps, describeFolder, step } from '../../../../test/fixture/folders.ts'
import { MemoryObjects } from '../../../../test/fixture/objects.ts'
import { Checkout } from './checkout.ts'
import { Trees } from './trees.ts'
import type { StoreOptions, Tree } from './types.ts'

const MB = 2 ** 20
const FAMILY = { tenant: 'acme', family: 'f' }
const scratch = fs.mkdtempSync(join(tmpdir(), 'drover-checkouts-'))
afterAll(() => new Checkout(scratch).remove())

const newFolder = (): string => fs.mkdtempSync(join(scratch, 'f'))
const steps = fc.array(step, { maxLength: 25, size: 'max' })

function workspace() {
  const objects = new MemoryObjects()
  const trees = new Trees(objects, FAMILY, new AbortController().signal)
  const checkout = new Checkout(newFolder())
  const { root } = checkout
  let base: Tree
  return {
    objects,
    trees,
    checkout,
    root,
    sh(script: string): string {
      checkout.markDirty()
      return execFileSync('sh', ['-ec', script], { cwd: root, encoding: 'utf8' })
    },
    async store(options?: Partial<StoreOptions>): Promise<Tree> {
      base = await checkout.store(trees, { base, draft: 'd', ...options })
      return base
    },
    /** Restores a tree on another worker. */
    async copyOf(tree: Tree): Promise<string> {
      const other = new Checkout(newFolder())
      await other.restore(trees, tree)
      await other.close()
      return other.root
    },
  }
}

test('each stored tree restores to the same names, bytes, modes, links and times', async () => {
  const property = fc.asyncProperty(fc.array(steps, { maxLength: 3 }), async (commands) => {
    const { root, store, copyOf } = workspace()
    for (const command of commands) {
      applySteps(root, command)
      const tree = await store()
      expect(describeFolder(await copyOf(tree))).toEqual(describeFolder(root))
      expect(await store()).toBe(tree)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 30 })
})

test('a restore reaches its tree from any state, with or without an index', async () => {
  const property = fc.asyncProperty(steps, steps, steps, fc.boolean(), async (a, b, mess, lost) => {
    const { root, trees, checkout, store } = workspace()
    applySteps(root, a)
    const [first, expected] = [await store(), describeFolder(root)]
    applySteps(root, b)
    await store()
    checkout.markDirty()
    applySteps(root, mess)
    const restorer = lost ? new Checkout(root) : checkout
    await restorer.restore(trees, first)
    expect(describeFolder(root)).toEqual(expected)
    expect(restorer.holds(first)).toBe(true)

    // What the restore recorded hides no later change.
    applySteps(root, b)
    const changed = describeFolder(root)
    const next = await restorer.store(trees, { base: first, draft: 'd' })
    await restorer.restore(trees, undefined)
    expect(fs.readdirSync(root)).toEqual([])
    await restorer.restore(trees, next)
    expect(describeFolder(root)).toEqual(changed)
  })
  await fc.assert(property, { seed: 2, numRuns: 25 })
})

test('a large file is stored in parts, and an append uploads only the last', async () => {
  const { root, objects, store, copyOf, sh } = workspace()
  fs.writeFileSync(join(root, 'large'), randomBytes(9 * MB))
  await store()
  objects.uploaded = 0
  sh('echo more >> large')
  const copy = await copyOf(await store())
  expect(objects.uploaded).toBeLessThan(1.1 * MB)
  expect(describeFolder(copy)).toEqual(describeFolder(root))
})

test('a sparse file takes no space in the store, and stays sparse', async () => {
  const { root, objects, store, copyOf, sh } = workspace()
  sh('truncate -s 20M sparse; echo middle >> sparse; truncate -s 40M sparse')
  const copy = await copyOf(await store())
  expect(objects.uploaded).toBeLessThan(4096)
  expect(fs.statSync(join(copy, 'sparse')).blocks * 512).toBeLessThan(MB)
  expect(describeFolder(copy)).toEqual(describeFolder(root))
})

test('many small files share a pack, and one change uploads one small object', async () => {
  const { root, objects, store, sh } = workspace()
  for (let n = 0; n < 500; n++) {
    fs.mkdirSync(join(root, `${n % 20}`), { recursive: true })
    fs.writeFileSync(join(root, `${n % 20}/${n}`), randomBytes(1000))
  }
  await store()
  expect(objects.objects.size).toBe(2)
  objects.uploaded = 0
  sh('echo x > 3/new')
  await store({ changed: ['3/new'] })
  expect(objects.objects.size).toBe(3)
  expect(objects.uploaded).toBeLessThan(4096)
})

test('a scan of a large tree misses no change', async () => {
  const { root, trees, checkout, store, sh } = workspace()
  sh('mkdir a é; cd a; touch $(seq 1500); cd ../é; touch $(seq 1500)')
  const before = await store()
  checkout.markDirty()
  await checkout.restore(trees, before)
  const paths = ['a', 'é'].flatMap((folder) => [1, 1400, 600, 999].map((n) => `${folder}/${n}`))
  for (const path of paths) fs.writeFileSync(join(root, path), 'changed')
  const changes = await Array.fromAsync(trees.changes(before, await store()))
  expect(changes.map(({ path }) => path)).toEqual(paths)
})

test('locked files and folders keep their contents and their modes', async () => {
  const { trees, checkout, store, copyOf, sh } = workspace()
  sh('mkdir -p a/b; echo secret > a/b/c; chmod 0 a/b/c a/b; chmod 555 a')
  const tree = await store()
  const check = (root: string): string =>
    sh(`cd ${root}; stat -c %a a a/b; chmod 700 a/b; stat -c %a a/b/c; chmod 400 a/b/c; cat a/b/c`)
  expect(check(await copyOf(tree))).toBe('555\n0\n0\nsecret\n')
  expect(check('.')).toBe('555\n0\n0\nsecret\n')
  sh('chmod 600 a/b/c; echo other > a/b/c; mkdir a/b/d; chmod 0 a/b/d a/b a .')
  await checkout.restore(trees, tree)
  expect(check('.')).toBe('555\n0\n0\nsecret\n')
})

test('a FIFO is left out of a tree, and a restore removes it', async () => {
  const { root, trees, checkout, store, sh } = workspace()
  sh('mkdir a; mkfifo a/pipe; touch a/file')
  const tree = await store()
  expect(await trees.list(tree, 'a')).toEqual([{ path: 'a/file', type: 'file', size: 0 }])
  checkout.markDirty()
  await checkout.restore(trees, tree)
  expect(fs.readdirSync(join(root, 'a'))).toEqual(['file'])
})

test('paths longer than the system takes are stored, and endless nesting is undone', async () => {
  const { root, trees, checkout, store, copyOf, sh } = workspace()
  const nest = (name: string, levels: number): string =>
    `${process.execPath} -e "for (let n = 0; n < ${levels}; n++) {
      fs.mkdirSync('${name}'); process.chdir('${name}') }; fs.writeFileSync('leaf', 'deep')"`
  sh(nest('n'.repeat(200), 30))
  const tree = await store()
  expect(sh(`find ${await copyOf(tree)} -name leaf -execdir cat {} ';'`)).toBe('deep')
  sh(nest('d', 1200))
  await expect(store()).rejects.toThrow('its limit of 256 levels of folders')
  await checkout.restore(trees, tree)
  expect(fs.readdirSync(root)).toEqual(['n'.repeat(200)])
})

test('a tree past its limit uploads nothing, and one that was past it may shrink', async () => {
  const { objects, store, sh } = workspace()
  const limit = { bytes: MB, files: 3 }
  sh('truncate -s 100G huge')
  await expect(store({ limit })).rejects.toMatchObject({ code: 'TOO_LARGE', message: /1 MB/ })
  sh('rm huge; touch 1 2 3 4 5')
  await expect(store({ limit })).rejects.toThrow('its limit of 3 files')
  expect(objects.uploaded).toBe(0)
  await store()
  sh('rm 5')
  await expect(store({ limit })).resolves.toBeDefined()
})

test('a link in place of a folder never leads a store or a restore out of the root', async () => {
  const { trees, checkout, store, sh } = workspace()
  const outside = newFolder()
  sh(`mkdir a; echo inside > a/file; echo outside > ${outside}/file`)
  const [tree, untouched] = [await store(), describeFolder(outside)]
  sh(`rm -r a; ln -s ${outside} a`)
  const linked = await store({ changed: ['a/file'] })
  expect(await trees.list(linked, '.')).toEqual([{ path: 'a', type: 'symlink', size: 0 }])
  await checkout.restore(trees, tree)
  expect(sh('cat a/file')).toBe('inside\n')
  expect(describeFolder(outside)).toEqual(untouched)
})

test('a store succeeds while a job keeps replacing files and folders', async () => {
  const { root, objects, trees, store } = workspace()
  const outside = newFolder()
  fs.writeFileSync(join(outside, 'private'), '')
  const folder = join(root, 'a')
  let isRunning = true
  const job = (async () => {
    while (isRunning) {
      await fs.promises.mkdir(folder)
      await fs.promises.writeFile(join(folder, 'file'), 'text')
      await fs.promises.rm(folder, { recursive: true })
      await fs.promises.symlink(outside, folder)
      await fs.promises.unlink(folder)
    }
  })()
  try {
    for (let n = 0; n < 200; n++)
      for await (const { path } of trees.changes(undefined, await store({ busy: true })))
        expect(['a', 'a/file']).toContain(path)
  } finally {
    isRunning = false
    await job
  }
  expect(await store()).toBeUndefined()
  expect(objects.uploaded).toBeLessThan(MB)
})

test("an update brings in another tree's changes, and leaves a job's own", async () => {
  const { trees, checkout, store, sh } = workspace()
  sh('mkdir a; echo 1 > a/kept; echo 1 > a/gone')
  const from = await store()
  const data = Buffer.from('uploaded\n')
  const edits = [
    { path: 'a/gone', to: undefined },
    { path: 'a/new', to: { kind: 'file', mode: 0o644, data } },
  ] as const
  const to = await trees.edit(from, edits, { draft: 'u' })
  sh('echo 2 > a/kept; echo job > a/log')
  await checkout.update(trees, from, to)
  expect(sh('cat a/*')).toBe('2\njob\nuploaded\n')
  const changes = await Array.fromAsync(trees.changes(to, await store({ base: to })))
  expect(changes.map(({ path }) => path)).toEqual(['a/kept', 'a/log'])
})

test("only the selected part of a user's directory is stored", async () => {
  const { trees, store, sh } = workspace()
  sh('mkdir src out; touch src/a src/b out/c; ln -s a src/link; ln -s src .ssh')
  const pathsWith = async (files: string[]): Promise<string[]> => {
    const tree = await store({ only: { files, hidden: ['.ssh'] } })
    return (await Array.fromAsync(trees.changes(undefined, tree))).map(({ path }) => path)
  }
  expect(await pathsWith(['src/a'])).toEqual(['src/a', 'src/link'])
  expect(await pathsWith(['src/b', 'out/c'])).toEqual(['out/c', 'src/b', 'src/link'])
})

test('a saved index spares a new process the listings, and hides no change', async () => {
  const { root, objects, trees, sh } = workspace()
  const indexFile = join(newFolder(), 'index')
  sh('mkdir a; echo 1 > a/file')
  const first = new Checkout(root, { indexFile })
  const base = await first.store(trees, { base: undefined, draft: 'd' })
  await first.close()
  objects.objects.clear()
  sh('echo 2 > a/file')
  const tree = await new Checkout(root, { indexFile }).store(trees, { base, draft: 'd' })
  expect(`${await Array.fromAsync((await trees.open(tree, 'a/file')).chunks)}`).toBe('2\n')
})

test('a folder that was deleted and made again is not mistaken for an emptied one', async () => {
  const { root, trees, checkout, store, sh } = workspace()
  await checkout.restore(trees, undefined)
  sh('touch file')
  const tree = await store()
  fs.rmSync(root, { recursive: true })
  fs.mkdirSync(root)
  expect(checkout.holds(tree)).toBe(false)
  await expect(store()).rejects.toThrow('was deleted')
  await checkout.restore(trees, tree)
  expect(fs.readdirSync(root)).toEqual(['file'])
})

test.each([
  ['missing', () => undefined],
  ['damaged', (pack: Buffer) => pack.fill(1, 500, 510)],
  ['damaged', (pack: Buffer) => pack.subarray(0, 1000)],
  ['damaged', () => Buffer.alloc(0)],
])('a %s object fails a restore by the name of its file', async (fault, damage) => {
  const { root, objects, trees, store } = workspace()
  fs.writeFileSync(join(root, 'report.pdf'), randomBytes(MB))
  const tree = await store()
  const [key, pack] = [...objects.objects].find(([, { length }]) => length > MB) ?? []
  objects.objects.set(key as string, damage(Buffer.from(pack as Uint8Array)) as Buffer)
  const other = new Checkout(newFolder())
  const message = new RegExp(`^report.pdf cannot be read: .* is ${fault}`)
  await expect(other.restore(trees, tree)).rejects.toThrow(message)
  await expect(trees.open(tree, 'report.pdf')).rejects.toThrow(message)
  expect(fs.readdirSync(other.root)).toEqual([])

  objects.objects.set(key as string, pack as Uint8Array)
  await other.restore(trees, tree)
  expect(describeFolder(other.root)).toEqual(describeFolder(root))
})

test('a store that is stopped during its upload holds up nobody, and can be repeated', async () => {
  const { root, checkout, store, copyOf } = workspace()
  fs.writeFileSync(join(root, 'large'), randomBytes(20 * MB))
  const stop = new AbortController()
  const asked = Promise.withResolvers<void>()
  const hung = Object.assign(new MemoryObjects(), {
    put: () => new Promise<void>(() => asked.resolve()),
  })
  const stuck = checkout.store(new Trees(hung, FAMILY, stop.signal), {
    base: undefined,
    draft: 'd',
  })
  await asked.promise
  const other = workspace()
  other.sh('touch file')
  expect(await other.store()).toBeDefined()
  stop.abort(new Error('cancelled'))
  await expect(stuck).rejects.toThrow('cancelled')
  expect(describeFolder(await copyOf(await store()))).toEqual(describeFolder(root))
})
