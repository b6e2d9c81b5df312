import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { FileChange, FileVersion } from '@drover/plugin'
import * as fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { GitIgnore } from './gitignore.ts'
import { fullPatchOf, patchOf } from './patch.ts'

const base = fs.mkdtempSync(join(tmpdir(), 'drover-patch-'))
afterAll(() => fs.rmSync(base, { recursive: true }))

/** Files by their paths, which are Latin-1. */
type Files = Map<string, { mode: string; bytes: Buffer }>

const bytesOf = (latin1: string) => Buffer.from(latin1, 'latin1')
const file = (bytes: string | Buffer, mode = '100644') => ({ mode, bytes: Buffer.from(bytes) })

function git(cwd: string, args: string[], input?: string): string {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CEILING_DIRECTORIES: base }
  return execFileSync('git', args, { cwd, env, input, stdio: 'pipe' }).toString('latin1')
}

function folderWith(files: Files): string {
  const root = fs.mkdtempSync(join(base, 'files-'))
  for (const [path, { mode, bytes }] of files) {
    const full = bytesOf(`${root}/${path}`)
    fs.mkdirSync(full.subarray(0, full.lastIndexOf('/')), { recursive: true })
    if (mode === '120000') fs.symlinkSync(bytes, full)
    else fs.writeFileSync(full, bytes, { mode: Number.parseInt(mode.slice(3), 8) })
  }
  return root
}

function filesIn(root: string, prefix = '', files: Files = new Map()): Files {
  for (const name of fs.readdirSync(bytesOf(`${root}/${prefix}`), 'latin1')) {
    const full = bytesOf(`${root}/${prefix}${name}`)
    const stats = fs.lstatSync(full)
    if (stats.isDirectory()) filesIn(root, `${prefix}${name}/`, files)
    else if (stats.isSymbolicLink())
      files.set(prefix + name, file(fs.readlinkSync(full, 'buffer'), '120000'))
    else
      files.set(
        prefix + name,
        file(fs.readFileSync(full), stats.mode & 0o100 ? '100755' : '100644'),
      )
  }
  return files
}

function* changesOf(old: Files, now: Files): Generator<FileChange> {
  const versionIn = (files: Files, path: string): FileVersion | undefined => {
    const found = files.get(path)
    return found && { mode: found.mode, size: found.bytes.length, read: async () => found.bytes }
  }
  for (const path of [...new Set([...old.keys(), ...now.keys()])].sort()) {
    const [was, is] = [old.get(path), now.get(path)]
    if (was && is && was.mode === is.mode && was.bytes.equals(is.bytes)) continue
    const [before, after] = [versionIn(old, path), versionIn(now, path)]
    yield { path: bytesOf(path).toString(), pathBytes: bytesOf(path), before, after }
  }
}

/** Comparing large buffers byte by byte is slow. */
const printed = (files: Files) =>
  [...files].map(([path, { mode, bytes }]) => `${path} ${mode} ${bytes.toString('hex')}`).sort()

async function expectToApply(before: Files, after: Files, { andBack = true } = {}) {
  // The patch travels as JSON.
  const patch = JSON.parse(JSON.stringify(await fullPatchOf(changesOf(before, after), 2 ** 25)))
  const root = folderWith(before)
  if (patch) git(root, ['apply'], patch)
  expect(printed(filesIn(root))).toEqual(printed(after))
  if (!andBack) return
  git(root, ['apply', '--reverse'], patch)
  expect(printed(filesIn(root))).toEqual(printed(before))
}

/** Drops each file that lies under another. */
function consistent(entries: [string, ReturnType<typeof file>][]): Files {
  const paths = entries.map(([path]) => path)
  return new Map(entries.filter(([path]) => !paths.some((other) => path.startsWith(`${other}/`))))
}

const pathOf = (...names: string[]) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((all) => all.join('/'))
const textOf = (maxLength: number, ...parts: string[]) =>
  fc.array(fc.constantFrom(...parts), { maxLength, size: 'max' }).map((all) => all.join(''))

test('git applies every patch, and gets the same bytes', async () => {
  const path = fc.oneof(
    pathOf('a', 'b'),
    pathOf(
      'a',
      'x b',
      ' lead',
      'trail ',
      '"q"',
      'c\\d',
      't\tn\nr\r',
      '\xc3\xa9',
      '\xff',
      '-',
      '\x7f',
    ),
  )
  const text = textOf(
    30,
    'one\n',
    'two\n',
    '\n',
    '\r\n',
    '\r',
    'é',
    '\ufeff',
    '-- ',
    '++ ',
    '\\ ',
    ' ',
  )
  const binary = fc.uint8Array({ maxLength: 120, size: 'max' }).map((bytes) => Buffer.from(bytes))
  const content = fc.oneof(text, binary, fc.constantFrom('', '\0', bytesOf('caf\xe9\n')))
  const entry = fc.oneof(
    { weight: 4, arbitrary: fc.tuple(content, fc.constantFrom('100644', '100755')) },
    fc.tuple(
      fc.constantFrom('target', '../x', 'new\nline', bytesOf('\xff')),
      fc.constant('120000'),
    ),
  )
  const version = fc.option(
    entry.map(([bytes, mode]) => file(bytes, mode)),
    { freq: 4 },
  )
  const histories = fc.array(fc.tuple(path, version, version), { maxLength: 20, size: 'max' })
  await fc.assert(
    fc.asyncProperty(histories, (all) =>
      expectToApply(
        consistent(all.flatMap(([path, before]) => (before ? [[path, before]] : []))),
        consistent(all.flatMap(([path, , after]) => (after ? [[path, after]] : []))),
        { andBack: false },
      ),
    ),
    { seed: 15, numRuns: 60 },
  )
})

test('a patch of text, binary files and modes can be reversed', async () => {
  const image = randomBytes(3000)
  const files = (entries: Record<string, ReturnType<typeof file>>) =>
    new Map(Object.entries(entries))
  await expectToApply(
    files({ text: file('a\nb'), image: file(image), gone: file('\0'), program: file(image) }),
    files({
      text: file('a\nc'),
      image: file(image.subarray(1)),
      added: file('\0'),
      program: file(image, '100755'),
    }),
  )
})

test('large files and long rewrites apply too', async () => {
  const lines = (from: number) => Array.from({ length: 3000 }, (_, n) => `${from + n}\n`).join('')
  const log = 'a line of a log\n'.repeat(270_000)
  await expectToApply(
    new Map(Object.entries({ log: file(log), long: file(lines(0)) })),
    new Map(Object.entries({ log: file(`${log}more\n`), long: file(lines(5000)) })),
    { andBack: false },
  )
})

test('a patch past its limit is refused before the file has been read to its end', async () => {
  let chunksRead = 0
  async function* chunks() {
    for (; chunksRead < 1000; chunksRead++) yield randomBytes(65_536)
  }
  const after = { mode: '100644', size: 65_536_000, read: () => Promise.reject(), chunks }
  await expect(fullPatchOf([{ path: 'video', after }], 100_000)).rejects.toMatchObject({
    code: 'TOO_LARGE',
    message: expect.stringContaining('video'),
  })
  expect(chunksRead).toBeLessThan(100)
})

test('a patch for reading only names a binary file', async () => {
  const [change] = changesOf(new Map(), new Map([['f', file('\0')]]))
  expect(await patchOf(change!)).toBe(
    'diff --git a/f b/f\nnew file mode 100644\nBinary files /dev/null and b/f differ\n',
  )
})

test('the same paths are ignored as by git', async () => {
  const path = pathOf('a', 'b', 'A', 'x.log', '[a]', '#c', '!d', 'e ', '\xc3\xa9', '...')
  const name = fc.constantFrom(
    ...[
      'a',
      'b',
      '*',
      '**',
      '*.log',
      '?',
      '??',
      '[ab]',
      '\\[a]',
      '#c',
      '\\#c',
      '\\!d',
      'e\\ ',
      'é',
    ],
  )
  const line = fc
    .tuple(
      fc.constantFrom('', '', '/', '!', '!/'),
      fc.array(name, { minLength: 1, maxLength: 2 }),
      fc.constantFrom('', '', '/', ' '),
      fc.constantFrom('\n', '\r\n', '\n\n'),
    )
    .map(([start, names, ...end]) => start + names.join('/') + end.join(''))
  const rules = fc.tuple(
    fc.constantFrom('', '', 'a/', 'b/', '[a]/', 'a/b/'),
    fc.constantFrom('', '\ufeff'),
    fc.array(line, { maxLength: 4 }),
  )
  const repository = fs.mkdtempSync(join(base, 'repository-'))
  git(repository, ['init', '--quiet'])
  await fc.assert(
    fc.asyncProperty(
      fc.array(path, { minLength: 25, maxLength: 25 }),
      fc.array(rules, { minLength: 1, maxLength: 4 }),
      async (paths, ruleFiles) => {
        const files = consistent([
          ...paths.map((path) => [path, file('')]),
          ...ruleFiles.map(([folder, bom, lines]) => [
            `${folder}.gitignore`,
            file(bom + lines.join('')),
          ]),
        ] as any)
        const listing = git(folderWith(files), [
          `--git-dir=${repository}/.git`,
          ...['ls-files', '-z', '--others', '--exclude-standard'],
        ])
        const gitignore = new GitIgnore(async (path) => files.get(path)?.bytes)
        const kept: string[] = []
        for (const path of files.keys())
          if (!(await gitignore.ignores(bytesOf(path).toString(), false))) kept.push(path)
        expect(kept.sort()).toEqual(listing.split('\0').filter(Boolean).sort())
      },
    ),
    { seed: 15, numRuns: 60 },
  )
})

test.each(['.git/HEAD', 'sub/.git', 'a/.GIT/x', 'git~1/x', '.git. /x'])(
  '%s is left out, since git would refuse the whole patch',
  async (path) => {
    expect(await new GitIgnore(async () => undefined).ignores(path, false)).toBe(true)
    const patch = await fullPatchOf(changesOf(new Map(), new Map([[path, file('x')]])), 1000)
    expect(() => git(folderWith(new Map()), ['apply'], patch)).toThrow('invalid path')
  },
)
