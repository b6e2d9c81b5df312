import type { Row } from '@drover/kernel/rows'
import type { Environment } from '@drover/plugin'
import { readSecret } from '@drover/runtime/credentials'
import { PRESETS } from './presets.ts'
import type { Preset } from './settings.ts'

/**
 * Whether the user has set up any built-in provider. It cannot see adapters that plugins register.
 */
export function hasProvider(
  env: Environment,
  rows: readonly Pick<Row, 'name' | 'disabled'>[],
): boolean {
  if (rows.some(({ name, disabled }) => name === 'drover-harness/provider' && !disabled))
    return true
  return Object.entries<Preset>(PRESETS).some(
    ([name, { credential, baseUrlVariable, keyless }]) =>
      (credential && readSecret(env, credential)) ||
      (baseUrlVariable && env[baseUrlVariable]) ||
      (keyless && env.DROVER_MODEL?.startsWith(`${name}/`)),
  )
}
