import { CREDENTIALS_KEY } from '@drover/contracts/credentials'
import type { ServiceName } from '@drover/contracts/ids'
import { Fleet } from '@drover/kernel/fleet'
import type { HostOptions } from '@drover/kernel/host'
import type { Tree } from '@drover/kernel/rows'
import { readSecret } from '@drover/runtime/credentials'
import { withDemo } from './demo/choice.ts'
import { credentialsKeyFile } from './home.ts'
import type { Lease } from './servers/lease.ts'

/** Loads services that use the private servers, for `up` and `run`. */
export async function loadLocalFleet(
  services: readonly ServiceName[],
  tree: Tree,
  lease: Lease,
  { env: outer, ...options }: Pick<HostOptions, 'lane' | 'env' | 'log'>,
): Promise<Fleet> {
  const env: Record<string, string | undefined> = { ...outer, DROVER_NATS_DOMAIN: undefined }
  if (!readSecret(env, CREDENTIALS_KEY)) env[`${CREDENTIALS_KEY}_FILE`] = credentialsKeyFile()
  const leased = lease.env.then((urls) => Object.assign(env, urls))
  // Plugins are imported while the servers start, unless a row's config needs their addresses.
  if (/\$\{DROVER_\w+_URL\}/.test(JSON.stringify(tree.rows))) await leased
  const [fleet] = await Promise.all([
    Fleet.load(services, { ...options, env, tree: withDemo(tree, env) }),
    leased,
  ])
  return fleet
}
