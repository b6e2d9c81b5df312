import { existsSync, readFileSync } from 'node:fs'
import {
  createRequire,
  type LoadHookSync,
  type ResolveHookSync,
  registerHooks,
  stripTypeScriptTypes,
} from 'node:module'
import { isAbsolute, join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { sources } from './sources.ts'

/** Stands for a package's name together with the folder to look for it from. */
const FROM_FOLDER = 'drover-package:'

const aliases = new Map<string, string>()
/** The URLs of plugins' modules, and of what they import by path. */
const pluginUrls = new Set<string>()
let hooked = false

/** Plugins get this module by that name wherever they lie, and so share the running installation's classes. */
export function provideModule(name: string, url: string): void {
  aliases.set(name, url)
}

const resolveHook: ResolveHookSync = (specifier, context, next) => {
  const alias = aliases.get(specifier)
  if (alias) return { url: alias, shortCircuit: true }
  const fromFolder = specifier.startsWith(FROM_FOLDER)
  const [name, parentURL] = fromFolder
    ? JSON.parse(decodeURIComponent(specifier.slice(FROM_FOLDER.length)))
    : [specifier, context.parentURL]
  const resolved = next(name, fromFolder ? { ...context, parentURL } : context)
  const isPlugin =
    fromFolder ||
    pluginUrls.has(specifier) ||
    (pluginUrls.has(parentURL) && /^(\.|\/|file:)/.test(specifier))
  if (!isPlugin || !resolved.url.startsWith('file:')) return resolved

  const url = new URL(resolved.url)
  const file = fileURLToPath(url)
  sources.add(file)
  if (sources.generation > 0) url.search = `tree=${sources.generation}`
  if (!pluginUrls.has(url.href)) delete createRequire(url).cache[file]
  pluginUrls.add(url.href)
  // A .ts plugin is an ES module, whatever a package.json above it says.
  return {
    ...resolved,
    url: url.href,
    ...(file.endsWith('.ts') && { format: 'module-typescript' }),
  }
}

/** Node itself strips no types under node_modules. */
const loadHook: LoadHookSync = (url, context, next) => {
  if (context.format !== 'module-typescript' || !url.includes('/node_modules/'))
    return next(url, context)
  return {
    format: 'module',
    source: stripTypeScriptTypes(readFileSync(new URL(url), 'utf8')),
    shortCircuit: true,
  }
}

/** Imports a file, or a package that is installed for `base`. After `sources.reset()`, it reads them again. */
export async function importPluginFile(name: string, base: string): Promise<unknown> {
  // Hooks slow every later import, so a tree without plugin files does without them.
  if (!hooked) registerHooks({ resolve: resolveHook, load: loadHook })
  hooked = true
  const file = resolve(base, name)
  if (
    !name.startsWith('.') &&
    !isAbsolute(name) &&
    !(/\.[cm]?[jt]s$/.test(name) && existsSync(file))
  ) {
    return import(
      FROM_FOLDER +
        encodeURIComponent(
          JSON.stringify([name, pathToFileURL(join(base, '/')), sources.generation]),
        )
    )
  }
  sources.add(file)
  if (!existsSync(file)) throw new Error(`there is no file ${file}`)
  const url =
    pathToFileURL(file).href + (sources.generation > 0 ? `?tree=${sources.generation}` : '')
  pluginUrls.add(url)
  return import(url)
}
