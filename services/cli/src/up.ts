import { randomBytes } from 'node:crypto'
import type { AddressInfo } from 'node:net'
import { MAIN_LANE } from '@drover/contracts/ids'
import { lastUp, rememberUp } from './home.ts'
import { host } from './hosting.ts'
import { loadLocalFleet } from './local.ts'
import { openLog } from './logs.ts'
import type { TreeOptions } from './options.ts'
import type { Lease } from './servers/lease.ts'
import { readSettings } from './settings.ts'
import { serviceEnvironment, servicesIn, treeOf } from './tree.ts'

function urlOf({ address, family, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`
}

export async function up(lease: Lease, options: TreeOptions): Promise<void> {
  const settings = readSettings()
  const log = openLog('readable', settings.DROVER_LOG_LEVEL ?? 'info')
  const given = process.env.DROVER_API_KEY?.trim()
  const key = given || (lastUp()?.key ?? randomBytes(24).toString('hex'))
  const env = { ...serviceEnvironment(), DROVER_API_KEY: key }
  await host({
    settings,
    log,
    async load() {
      const tree = treeOf(options)
      return loadLocalFleet(servicesIn(tree), tree, lease, { lane: MAIN_LANE, env, log })
    },
    started(deployment, address) {
      const { fleet } = deployment
      for (const problem of fleet.problems()) log.warn(`not ready: ${problem}`)
      void deployment.watch()
      if (!fleet.hosts.some(({ service }) => service === 'api'))
        return console.log('Drover is up, with no API. Ctrl-C stops it.')
      const url = urlOf(address)
      rememberUp({ url, pid: process.pid, key: given ? lastUp()?.key : key })
      // The operator's own key must not end up in a log file.
      const fragment = given && !process.stdout.isTTY ? '' : `#key=${encodeURIComponent(key)}`
      console.log(`Drover is up. Ctrl-C stops it.\nConsole: ${url}/${fragment}`)
      if (process.stdout.isTTY)
        void lease.env.then(({ DROVER_NATS_URL }) => console.log(`NATS:    ${DROVER_NATS_URL}`))
    },
  })
}
