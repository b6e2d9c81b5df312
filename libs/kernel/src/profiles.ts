import { existsSync, globSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { DroverError, messageOf, parseOrThrow } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { z } from 'zod'
import { applyPatch, bundleRows } from './patches.ts'
import type { Row, RowDefinition, Tree } from './rows.ts'
import { sources } from './sources.ts'

export interface TreeRecipe {
  /** The built-in bundles and profiles, by name. */
  bundles: Record<string, readonly RowDefinition[]>
  profiles: Record<string, readonly string[]>
  home: string
  profile: string
  patches: readonly string[]
}

const PATCH_FILE = 'cordis.patch.yml'

const Manifest = z.object({
  drover: z
    .strictObject({
      profile: z.strictObject({ bundles: z.array(z.string().trim().min(1)) }).optional(),
      bundle: z.strictObject({ patch: z.string().min(1) }).optional(),
    })
    .optional(),
})

function readManifest(file: string): z.infer<typeof Manifest>['drover'] {
  try {
    return parseOrThrow(Manifest, JSON.parse(sources.read(file)), 'INVALID_CONFIG', file).drover
  } catch (error) {
    throw error instanceof SyntaxError
      ? new DroverError('INVALID_CONFIG', `${file}: it is not JSON: ${messageOf(error)}`)
      : error
  }
}

function exists(file: string): boolean {
  sources.add(file)
  return existsSync(file)
}

function bundlesOf({ profiles, home, profile }: TreeRecipe, manifest: string): readonly string[] {
  const shipped = Object.hasOwn(profiles, profile) ? profiles[profile] : undefined
  const bundles =
    (exists(manifest) ? readManifest(manifest)?.profile?.bundles : undefined) ?? shipped
  if (bundles) return bundles
  if (existsSync(dirname(manifest)))
    throw new DroverError(
      'INVALID_CONFIG',
      `${manifest}: list the profile's bundles at drover.profile.bundles, such as ["base", "web"]`,
    )
  const known = new Set([
    ...Object.keys(profiles),
    ...globSync('*/package.json', { cwd: join(home, 'profiles') }).map(dirname),
  ])
  throw new DroverError(
    'INVALID_CONFIG',
    `there is no profile "${profile}" in ${join(home, 'profiles')}. The profiles are: ${[...known].join(', ')}`,
  )
}

/** An npm bundle is a package with a patch, installed in the profile's folder or beside Drover. */
function patchOfBundle(name: string, manifest: string): string {
  const places =
    name.startsWith('.') || isAbsolute(name)
      ? [dirname(manifest)]
      : [manifest, import.meta.url].flatMap((from) => createRequire(from).resolve.paths(name) ?? [])
  const folder = places
    .map((place) => resolve(place, name))
    .find((candidate) => exists(join(candidate, 'package.json')))
  if (!folder)
    throw new DroverError(
      'INVALID_CONFIG',
      `${manifest}: the bundle "${name}" is not installed. Run "npm install ${name}" in ${dirname(manifest)}`,
    )
  return resolve(
    realpathSync(folder),
    readManifest(join(folder, 'package.json'))?.bundle?.patch ?? PATCH_FILE,
  )
}

/** Refuses a patch with the wrong extension. Ignoring it could silently drop a policy. */
function patchIn(folder: string): string[] {
  const misnamed = join(folder, 'cordis.patch.yaml')
  if (exists(misnamed))
    throw new DroverError('INVALID_CONFIG', `${misnamed}: name it ${PATCH_FILE}`)
  return [join(folder, PATCH_FILE)].filter(exists)
}

/**
 * Applies the layers in order: the profile's bundles, the profile's patch, the home's patch, and
 * then `recipe.patches`.
 */
export function composeTree(recipe: TreeRecipe): Tree {
  const folder = join(
    recipe.home,
    'profiles',
    parseOrThrow(Id, recipe.profile, 'INVALID_CONFIG', 'the name of a profile'),
  )
  const manifest = join(folder, 'package.json')
  const builtIns = Object.values(recipe.bundles).flat()
  // The home's patch applies to every profile, so it may name a built-in row that this one omits.
  const leftOut = new Set(builtIns.flatMap(({ id }) => id ?? []))
  let rows: Row[] = []
  const names = bundlesOf(recipe, manifest).map((bundle) => bundle.replace(/^drover-harness\//, ''))
  if (names[0] !== 'base')
    throw new DroverError(
      'INVALID_CONFIG',
      `${manifest}: drover.profile.bundles must start with "base"`,
    )
  for (const name of new Set(names)) {
    const shipped = Object.hasOwn(recipe.bundles, name) ? recipe.bundles[name] : undefined
    rows = shipped
      ? [...rows, ...bundleRows(name, shipped)]
      : applyPatch(rows, patchOfBundle(name, manifest), leftOut)
    const twice = rows.find((row, index) => rows.findIndex(({ id }) => id === row.id) < index)
    if (twice)
      throw new DroverError(
        'INVALID_CONFIG',
        `${manifest}: the bundle "${name}" brings a second row "${twice.id}"`,
      )
  }
  for (const file of [...patchIn(folder), ...patchIn(recipe.home), ...recipe.patches])
    rows = applyPatch(rows, resolve(file), leftOut)
  return { rows, builtIns }
}
