import { hash } from 'node:crypto'
import { constants, copyFileSync, mkdirSync, readdirSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'

const PACKAGES = join(import.meta.dirname, '../../node_modules/.pnpm')

/**
 * Fills a folder with this many files of the project's own npm packages: whole packages, in an order
 * that is arbitrary but fixed. When they run out, it starts again in another folder.
 */
export function makeRealTree(root: string, files: number): void {
  const packages = readdirSync(PACKAGES)
    .filter((name) => name.includes('@'))
    .sort((a, b) => hash('sha1', a).localeCompare(hash('sha1', b)))
  for (let [copy, left] = [1, files]; ; copy++)
    for (const name of packages)
      for (const file of filesIn(join(PACKAGES, name))) {
        const target = join(root, `copy-${copy}`, relative(PACKAGES, file))
        mkdirSync(dirname(target), { recursive: true })
        copyFileSync(file, target, constants.COPYFILE_EXCL)
        if (--left === 0) return
      }
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    return entry.isDirectory() ? filesIn(path) : entry.isFile() ? path : []
  })
}
