import { hash } from 'node:crypto'
import { globSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from './releases.ts'

/** As `sha256sum` prints them. Append a line for each new migration, and never change one. */
const recorded = readFileSync(join(import.meta.dirname, 'migrations.sha256'), 'utf8')
  .trimEnd()
  .split('\n')

test('no migration has been edited or removed: databases that have run it would never see the change', () => {
  const files = globSync('{services,plugins}/**/migrations/[0-9]*.ts', {
    cwd: ROOT,
    exclude: ['**/node_modules'],
  })
  const present = files.map(
    (file) => `${hash('sha256', readFileSync(join(ROOT, file)))}  ${basename(file)}`,
  )
  expect(present).toEqual(expect.arrayContaining(recorded))
})
