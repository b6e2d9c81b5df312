/**
 * Checks the workspace in the current directory: every import against import-rules.ts, and the
 * published package's dependencies against those of the packages that are compiled into it.
 */
import { globSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { type ESTree, parseSync, Visitor } from 'rolldown/utils'
import { parse as parseYaml } from 'yaml'
import { type Package, packageNameOf, violationOf } from './import-rules.ts'

const read = (file: string): string => readFileSync(file, 'utf8')
const readPackage = (file: string): Package => ({
  ...JSON.parse(read(file)),
  folder: dirname(file),
})

const packages = globSync('{contracts,libs/*,services/*,plugins}/package.json').map(readPackage)

function report(problem: string): void {
  console.error(problem)
  process.exitCode = 1
}

/** Every module that a file imports, re-exports or augments, for its types or its values. */
function specifiersIn(file: string): Set<string> {
  const specifiers = new Set<string>()
  const add = (node: ESTree.Node | null): void => {
    if (node?.type === 'Literal' && typeof node.value === 'string') specifiers.add(node.value)
  }
  new Visitor({
    ImportDeclaration: ({ source }) => add(source),
    ImportExpression: ({ source }) => add(source),
    ExportAllDeclaration: ({ source }) => add(source),
    ExportNamedDeclaration: ({ source }) => add(source),
    TSImportType: ({ source }) => add(source),
    TSModuleDeclaration: ({ id }) => add(id),
  }).visit(parseSync(file, read(file)).program)
  return specifiers
}

function checkImports(from: Package): void {
  const sources = from.folder === 'plugins' ? from.folder : `${from.folder}/src`
  for (const file of globSync(`${sources}/**/*.{ts,tsx}`, { exclude: ['**/node_modules'] })) {
    for (const specifier of specifiersIn(file)) {
      const to = packages.find(({ name }) => name === packageNameOf(specifier))
      const violation = violationOf({ file, specifier, from, to })
      if (violation) report(`${file} imports ${specifier}: ${violation}`)
    }
  }
}

/** npm cannot read the catalog, so the root package.json repeats the versions that ship. */
function checkPublishedDependencies(): void {
  const catalog: Record<string, string> = parseYaml(read('pnpm-workspace.yaml')).catalog
  const published = readPackage('package.json').dependencies ?? {}
  const needed = new Set<string>()
  for (const { folder, dependencies = {} } of packages) {
    for (const [name, version] of Object.entries(dependencies)) {
      if (version.startsWith('workspace:')) continue
      if (version !== 'catalog:') report(`${folder}/package.json: ${name} must be "catalog:"`)
      // The console's dependencies are bundled into its own files.
      if (folder !== 'services/console') needed.add(name)
    }
  }
  for (const name of needed)
    if (published[name] !== catalog[name])
      report(
        `package.json: dependencies must have "${name}": "${catalog[name]}", as the catalog does`,
      )
  for (const name of Object.keys(published))
    if (!needed.has(name) && !name.startsWith('@types/'))
      report(`package.json: no package depends on ${name}`)
}

for (const from of packages) checkImports(from)
checkPublishedDependencies()
