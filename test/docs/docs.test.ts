import { spawnSync } from 'node:child_process'
import { existsSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'

const ROOT = join(import.meta.dirname, '../..')

function run(command: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(command, args, { encoding: 'utf8' })
  return { status, output: stdout + stderr }
}

test('the generated references match the schemas', () => {
  expect(
    run(process.execPath, '--no-warnings', join(import.meta.dirname, 'generate.ts'), '--check'),
  ).toEqual({
    status: 0,
    output: '',
  })
})

test('the code in the guides type-checks against the public entry points alone', () => {
  const dir = mkdtempSync(join(tmpdir(), 'drover-docs-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const blocks = ['tutorial', 'plugins', 'features'].flatMap((page) => [
    ...readFileSync(join(ROOT, `docs/${page}.md`), 'utf8').matchAll(/^```ts\n(.*?)^```$/gms),
  ])
  expect(blocks.length).toBeGreaterThan(8)
  for (const [index, [, code]] of blocks.entries())
    writeFileSync(join(dir, `block-${index + 1}.mts`), code)
  const paths = {
    'drover-harness/plugin': [join(ROOT, 'libs/plugin/src/index.ts')],
    'drover-harness/plugin/*': [join(ROOT, 'libs/plugin/src/*/index.ts')],
    'drover-harness/testing': [join(ROOT, 'services/cli/src/testing/index.ts')],
  }
  const compilerOptions = { paths, typeRoots: [join(ROOT, 'node_modules/@types')] }
  writeFileSync(
    join(dir, 'tsconfig.json'),
    JSON.stringify({ extends: join(ROOT, 'tsconfig.base.json'), compilerOptions }),
  )
  expect(run(join(ROOT, 'node_modules/.bin/tsc'), '-p', dir)).toEqual({ status: 0, output: '' })
})

test('every link between pages leads to a file, and to a heading in it', () => {
  const anchorsOf = (file: string) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = globSync(['*.md', 'docs/*.md', 'examples/*/*.md'], { cwd: ROOT }).flatMap((page) =>
    [...readFileSync(join(ROOT, page), 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const file = join(ROOT, path ? join(dirname(page), path) : page)
        return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))
      })
      .map(([link]) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})
