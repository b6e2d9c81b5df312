import { parseOrThrow } from '@drover/contracts/errors'
import { MAIN_LANE, SERVICES } from '@drover/contracts/ids'
import { Fleet } from '@drover/kernel/fleet'
import { z } from 'zod'
import { host } from './hosting.ts'
import { openLog } from './logs.ts'
import type { TreeOptions } from './options.ts'
import { readSettings } from './settings.ts'
import { requireServices, serviceEnvironment, treeOf } from './tree.ts'

const Service = z.enum(
  SERVICES,
  `there is no such service. The services are: ${SERVICES.join(', ')}`,
)

export async function serve(names: string[], options: TreeOptions): Promise<void> {
  const services = [...new Set(names)].map((name) =>
    parseOrThrow(Service, name, 'INVALID_CONFIG', `"${name}"`),
  )
  const settings = readSettings()
  const log = openLog(
    process.stdout.isTTY ? 'readable' : 'json',
    settings.DROVER_LOG_LEVEL ?? 'info',
  )
  const env = serviceEnvironment()
  await host({
    settings,
    log,
    async load() {
      const tree = treeOf(options)
      requireServices(tree, services, options)
      return Fleet.load(services, { lane: MAIN_LANE, tree, env, log })
    },
    started: ({ fleet }, { address, port }) =>
      log.info({ services, address, port, waiting: fleet.problems() }, 'started'),
  })
}
