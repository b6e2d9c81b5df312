import { join, resolve } from 'node:path'
import { DroverError } from '@drover/contracts/errors'
import { SERVICES, type ServiceName } from '@drover/contracts/ids'
import { providePublicModules } from '@drover/kernel/plugin-files'
import { composeTree } from '@drover/kernel/profiles'
import type { Tree } from '@drover/kernel/rows'
import { BUNDLES } from './bundles.ts'
import { droverHome } from './home.ts'
import type { TreeOptions } from './options.ts'

const PROFILES = { web: ['base', 'web'], headless: ['base'] }

const PUBLIC_MODULE =
  /^drover-harness\/(plugin(\/http|\/store)?|client|testing|(contracts|session|workspace)\/.+)$/

// `imports` in package.json maps `#public/*` to the sources in a checkout, and to dist/ otherwise.
providePublicModules((specifier) => {
  const name = PUBLIC_MODULE.exec(specifier)?.[1]
  return name && import.meta.resolve(`#public/${name}`)
})

/** Composes the plugin tree from the profile and the patches. */
export function treeOf({ profile, patch = [] }: TreeOptions): Tree {
  return composeTree({
    bundles: BUNDLES,
    profiles: PROFILES,
    home: droverHome(),
    profile,
    patches: patch,
  })
}

/** The services that a tree runs. A profile without the `web` bundle has no `api`. */
export function servicesIn({ rows }: Tree): ServiceName[] {
  const hasApi = rows.some(({ id }) => BUNDLES.web?.some((row) => row.id === id))
  return SERVICES.filter((service) => service !== 'api' || hasApi)
}

export function requireServices(
  tree: Tree,
  services: readonly ServiceName[],
  { profile }: TreeOptions,
): void {
  const absent = services.find((service) => !servicesIn(tree).includes(service))
  if (absent)
    throw new DroverError(
      'INVALID_CONFIG',
      `the profile "${profile}" has no ${absent}: add "web" to its bundles`,
    )
}

/**
 * The environment for services. It is a copy, so that child processes do not inherit the secrets
 * that the CLI adds to it.
 */
export function serviceEnvironment(): Record<string, string | undefined> {
  const home = droverHome()
  return {
    ...process.env,
    DROVER_HOME: home,
    DROVER_WORKSPACES: resolve(process.env.DROVER_WORKSPACES || join(home, 'workspaces')),
  }
}
