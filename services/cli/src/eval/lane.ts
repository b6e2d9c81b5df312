import { randomBytes } from 'node:crypto'
import type { AddressInfo } from 'node:net'
import { Drover } from '@drover/client'
import { SERVICES } from '@drover/contracts/ids'
import { settle } from '@drover/kernel/deployment'
import { directFetch } from '@drover/kernel/network/clients'
import { openPort } from '@drover/kernel/port'
import type { Tree } from '@drover/kernel/rows'
import { loadLocalFleet } from '../local.ts'
import { openLog } from '../logs.ts'
import { withServers } from '../servers/lease.ts'
import { drainDeadline, readSettings } from '../settings.ts'
import { serviceEnvironment } from '../tree.ts'

/**
 * Runs every service in this process, on the home's database and on a lane of its own. `use` gets a
 * client of their API, which listens on loopback with a key that only this process has.
 */
export function onLane<Result>(
  lane: string,
  tree: Tree,
  use: (drover: Drover) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings()
  const log = openLog('readable', settings.DROVER_LOG_LEVEL ?? 'warn')
  const key = randomBytes(24).toString('hex')
  const env = { ...serviceEnvironment(), DROVER_API_KEY: key }
  return withServers(async (lease) => {
    const fleet = await loadLocalFleet(SERVICES, tree, lease, { lane, env, log })
    const server = await openPort(0, '127.0.0.1', () => fleet)
    try {
      await fleet.start()
      await settle(fleet)
      const { port } = server.address() as AddressInfo
      return await use(new Drover({ url: `http://127.0.0.1:${port}`, key, fetch: directFetch() }))
    } finally {
      await fleet.stop(drainDeadline(settings))
      server.close()
    }
  })
}
