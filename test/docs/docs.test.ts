import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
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

test('the code in the plugin guide type-checks against the public entry points alone', () => {
  const dir = mkdtempSync(join(tmpdir(), 'drover-docs-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const blocks = [
    ...readFileSync(join(ROOT, 'docs/plugins.md'), 'utf8').matchAll(/^```ts\n(.*?)^```$/gms),
  ]
  expect(blocks.length).toBeGreaterThan(8)
  for (const [index, [, code]] of blocks.entries())
    writeFileSync(join(dir, `block-${index + 1}.mts`), code)
  const paths = {
    'drover-harness/plugin': [join(ROOT, 'libs/plugin/src/index.ts')],
    'drover-harness/testing': [join(ROOT, 'services/cli/src/testing/index.ts')],
  }
  const compilerOptions = { paths, typeRoots: [join(ROOT, 'node_modules/@types')] }
  writeFileSync(
    join(dir, 'tsconfig.json'),
    JSON.stringify({ extends: join(ROOT, 'tsconfig.base.json'), compilerOptions }),
  )
  expect(run(join(ROOT, 'node_modules/.bin/tsc'), '-p', dir)).toEqual({ status: 0, output: '' })
})
