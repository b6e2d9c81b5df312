import type { Row } from '@drover/kernel/rows'
import type { Environment } from '@drover/plugin'
import { readSecret } from '@drover/runtime/credentials'
import { PRESETS } from './presets.ts'
import type { Preset } from './settings.ts'

/** The built-in providers that the environment gives a key or an address, or needs neither for. */
export function configuredPresets(env: Environment): string[] {
  return Object.entries<Preset>(PRESETS)
    .filter(
      ([name, { credential, baseUrlVariable, keyless }]) =>
        (credential && readSecret(env, credential)) ||
        (baseUrlVariable && env[baseUrlVariable]) ||
        (keyless && env.DROVER_MODEL?.startsWith(`${name}/`)),
    )
    .map(([name]) => name)
}

/**
 * Whether the user has set up any built-in provider. It cannot see adapters that plugins register.
 */
export function hasProvider(
  env: Environment,
  rows: readonly Pick<Row, 'name' | 'disabled'>[],
): boolean {
  return (
    rows.some(({ name, disabled }) => name === 'drover-harness/provider' && !disabled) ||
    configuredPresets(env).length > 0
  )
}
