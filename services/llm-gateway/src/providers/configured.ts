import type { Environment } from '@drover/kernel/load'
import type { Row } from '@drover/kernel/rows'
import { readSecret } from '@drover/runtime/credentials'
import { PRESETS } from './presets.ts'
import type { Preset } from './settings.ts'

/** Whether the user has set up any provider that ships. It cannot see an adapter that a plugin registers. */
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
