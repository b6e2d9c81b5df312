import { execFile } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { promisify } from 'node:util'
import { expect, it, onTestFinished } from 'vitest'

const ROOT = join(import.meta.dirname, '../..')

/** pnpm links the workspace's packages by relative paths, so in the copy they lead to the copy. */
function copyOfCheckout(): string {
  const copy = mkdtempSync(join(tmpdir(), 'drover-features-'))
  onTestFinished(() => rmSync(copy, { recursive: true }))
  const skipped = ['.git', 'node_modules', 'dist', 'test/bench']
  cpSync(ROOT, copy, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => !skipped.includes(relative(ROOT, path)),
  })
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'))
  return copy
}

it('the tree type-checks and builds without the folders of three features', async () => {
  const features = ['webhooks', 'ag-ui', 'web-fetch']
  const cwd = copyOfCheckout()
  for (const feature of features) rmSync(join(cwd, 'plugins', feature), { recursive: true })
  rmSync(join(cwd, 'contracts/src/webhooks.ts'))
  const bundle = join(cwd, 'plugins/bundle.ts')
  const lines = readFileSync(bundle, 'utf8').split('\n')
  const kept = lines.filter((line) => !features.some((feature) => line.includes(`'./${feature}/`)))
  expect(kept).toHaveLength(lines.length - features.length)
  writeFileSync(bundle, kept.join('\n'))

  const env = { PATH: process.env.PATH, DROVER_HOME: join(cwd, 'home') }
  const errorsOf = (program: string, ...args: string[]) =>
    promisify(execFile)(program, args, { cwd, env }).then(
      () => '',
      ({ message, stdout }) => message + stdout,
    )
  expect(await errorsOf('node_modules/.bin/tsc')).toBe('')
  expect(await errorsOf(process.execPath, 'scripts/build.ts')).toBe('')
  expect(await errorsOf(process.execPath, 'dist/services/cli/src/main.js', 'config')).toBe('')
})
