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

/** Prefix of a specifier that encodes a package's name and the folder to resolve it from. */
const FROM_FOLDER = 'drover-package:'

let resolvePublic: (specifier: string) => string | undefined = () => undefined
/** The URLs of plugin modules, and of the files that they import by path. */
const pluginUrls = new Set<string>()
let hooked = false

/**
 * Sets how the public modules are found. `resolver` returns a public module's URL, and undefined
 * for any other specifier. Plugin files get these URLs wherever they lie, so they share classes
 * with the running installation.
 */
export function providePublicModules(resolver: typeof resolvePublic): void {
  resolvePublic = resolver
}

const resolveHook: ResolveHookSync = (specifier, context, next) => {
  const publicUrl = resolvePublic(specifier)
  if (publicUrl) return { url: publicUrl, shortCircuit: true }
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

/** Strips types under node_modules, which Node refuses to do. */
const loadHook: LoadHookSync = (url, context, next) => {
  if (context.format !== 'module-typescript' || !url.includes('/node_modules/'))
    return next(url, context)
  return {
    format: 'module',
    source: stripTypeScriptTypes(readFileSync(new URL(url), 'utf8')),
    shortCircuit: true,
  }
}

/**
 * Imports a plugin from a file, or from a package that is installed for the folder `base`. After
 * `sources.reset()`, the plugin's files are read from disk again.
 */
export async function importPluginFile(name: string, base: string): Promise<unknown> {
  // Module hooks slow every later import, so they are registered only for the first plugin file.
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
