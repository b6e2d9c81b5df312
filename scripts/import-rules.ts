/** Which file may import what. docs/architecture.md describes the layers. */
import { isBuiltin } from 'node:module'
import { dirname, join, matchesGlob } from 'node:path'

/** A package.json, with the folder that it is in. */
export interface Package {
  folder: string
  name: string
  dependencies?: Record<string, string>
  devDependencies?: Record<string, string>
}

/** One import. `file` is relative to the repository's root, and `from` is the file's package. */
export interface Import {
  file: string
  specifier: string
  from: Package
  /** The workspace package that the specifier names, if any. */
  to: Package | undefined
}

/** Returns what is wrong with the import, or nothing. */
type Rule = (found: Import) => string | false | undefined

/** The modules that users can import too, as `drover-harness/...`. */
const PUBLIC_MODULES = '@drover/{plugin,plugin/http,plugin/store,contracts/*,session/*,workspace/*}'
const PLUGIN_API_MAY_IMPORT = ['contracts', 'libs/session', 'libs/kernel', 'libs/bus']
const FEATURE_LIST = 'plugins/bundle.ts'
const COMPOSITION_ROOT = 'services/cli/src/bundles.ts'

const isTest = (file: string): boolean => file.endsWith('.test.ts')
const isFeature = ({ from, file }: Import): boolean =>
  from.folder === 'plugins' && file !== FEATURE_LIST

/** The npm package that a specifier names. Undefined for a path, a `#` import or a built-in. */
export function packageNameOf(specifier: string): string | undefined {
  return isBuiltin(specifier) ? undefined : /^(@[^/]+\/[^/]+|\w[^/]*)/.exec(specifier)?.[0]
}

const pathsStayInside: Rule = (found) => {
  const { file, specifier, from } = found
  if (!specifier.startsWith('.')) return
  const path = join(dirname(file), specifier)
  if (isTest(file) && path.startsWith('test/')) return
  if (from.folder === 'services/cli' && path === 'package.json') return
  if (isFeature(found))
    return (
      !path.startsWith(`plugins/${file.split('/')[1]}/`) &&
      'a feature may import by path only from its own folder'
    )
  return !path.startsWith(`${from.folder}/`) && 'import another package by name, not by path'
}

const featuresUsePublicModules: Rule = (found) =>
  isFeature(found) &&
  (found.to !== undefined || found.specifier === '@deepseek-ai/cordis') &&
  !matchesGlob(found.specifier, PUBLIC_MODULES) &&
  'a feature may import only the public modules'

const onlyTheCliImportsFeatures: Rule = ({ file, specifier, to }) =>
  to?.folder === 'plugins' &&
  !(file === COMPOSITION_ROOT && specifier === '@drover/plugins/bundle') &&
  `only ${COMPOSITION_ROOT} may import plugins/, and only its bundle`

const onlyTheCliImportsServices: Rule = ({ from, to }) =>
  to?.folder.startsWith('services/') &&
  from.folder !== 'services/cli' &&
  'only the CLI may import a service'

const pluginApiHasNoImplementation: Rule = ({ from, to }) =>
  from.folder === 'libs/plugin' &&
  to &&
  !PLUGIN_API_MAY_IMPORT.includes(to.folder) &&
  `the plugin API may import only ${PLUGIN_API_MAY_IMPORT.join(', ')}`

const contractsNeedOnlyZod: Rule = ({ file, specifier, from }) =>
  from.folder === 'contracts' &&
  !isTest(file) &&
  !specifier.startsWith('.') &&
  specifier !== 'zod' &&
  'contracts may depend only on zod'

// Node would find an undeclared package in the root's node_modules, so only this rule catches it.
const dependenciesAreDeclared: Rule = ({ file, specifier, from }) => {
  const name = packageNameOf(specifier)
  if (!name || name === from.name || from.dependencies?.[name]) return
  // Vitest provides the published package's name, as an alias of the sources.
  if (isTest(file) && (name === 'drover-harness' || from.devDependencies?.[name])) return
  return `${from.folder}/package.json does not declare ${name}`
}

const RULES = [
  pathsStayInside,
  featuresUsePublicModules,
  onlyTheCliImportsFeatures,
  onlyTheCliImportsServices,
  pluginApiHasNoImplementation,
  contractsNeedOnlyZod,
  dependenciesAreDeclared,
]

/** The message of the first rule that the import breaks. */
export function violationOf(found: Import): string | undefined {
  return RULES.map((rule) => rule(found)).find((message) => typeof message === 'string')
}
