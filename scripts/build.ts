/**
 * Compiles the workspace into dist/, file for file, since Node strips no types under node_modules. The workspace's
 * packages are not published, so their names become relative paths.
 */
import { execFileSync } from 'node:child_process'
import { cpSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'

const folders = new Map<string, string>(
  globSync('{contracts,libs/*,services/*}/package.json').map((file) => [
    JSON.parse(readFileSync(file, 'utf8')).name,
    dirname(file),
  ]),
)

function pathFrom(file: string, target: string): string {
  return relative(dirname(file), target).replace(/^(?!\.\.\/)/, './')
}

function relink(file: string, code: string): string {
  return code
    .replace(/(['"])(@drover\/[\w-]+)\/([\w./-]+)\1/g, (_, _quote, name: string, path: string) => {
      const folder = folders.get(name)
      if (!folder) throw new Error(`${file} names ${name}, which is not in the workspace`)
      return `'${pathFrom(file, join('dist', folder, path === 'package.json' ? path : `src/${path}.js`))}'`
    })
    .replace(
      /(\bfrom |\bmodule |\bimport[ (]|import\.meta\.resolve\(|new URL\()(['"])(\.[\w./-]+)\.ts\2/g,
      "$1'$3.js'",
    )
}

rmSync('dist', { recursive: true, force: true })
execFileSync('tsc', ['--project', 'tsconfig.build.json'], { stdio: ['ignore', 2, 2] })

const compiled = globSync('dist/**/*.{js,d.ts}')
for (const file of compiled) writeFileSync(file, relink(file, readFileSync(file, 'utf8')))

// The compiler leaves out of a declaration file the imports that only add to `Context` and `Events`.
const entry = 'dist/libs/plugin/src/index.d.ts'
const augmenting = compiled.filter(
  (file) => file.startsWith('dist/libs/') && readFileSync(file, 'utf8').includes('declare module '),
)
const imports = augmenting
  .filter((file) => file !== entry)
  .map((file) => `import '${pathFrom(entry, file.replace(/\.d\.ts$/, '.js'))}';\n`)
writeFileSync(
  entry,
  `/// <reference types="node" />\n${readFileSync(entry, 'utf8')}${imports.join('')}`,
)

const assets = globSync('{libs,services}/*/src/**', { exclude: ['**/*.ts', 'services/console/**'] })
for (const file of [...assets, ...globSync('services/console/dist/**')]) {
  if (statSync(file).isFile()) cpSync(file, join('dist', file))
}
