import { flushCompileCache } from 'node:module'
import type { AddressInfo } from 'node:net'
import { isatty } from 'node:tty'
import { Deployment, settle } from '@drover/kernel/deployment'
import type { Fleet } from '@drover/kernel/fleet'
import { openPort } from '@drover/kernel/port'
import type { Logger } from 'pino'
import { drainDeadline, type Settings } from './settings.ts'

export interface Hosting {
  settings: Settings
  log: Logger
  /** Loads the services from the tree's current files. It is called again for each reload. */
  load(): Promise<Fleet>
  /** Called once the services are ready, or once the wait for that has timed out. */
  started(deployment: Deployment, address: AddressInfo): void
}

/**
 * Runs services on the process's port until SIGTERM or SIGINT, and then drains them. SIGHUP reloads
 * their tree.
 */
export async function host({ settings, log, load, started }: Hosting): Promise<void> {
  const stop = Promise.withResolvers<'stop'>()
  const running = Promise.withResolvers<Deployment>()
  let interrupts = 0
  process.on('SIGTERM', () => stop.resolve('stop'))
  process.on('SIGINT', () => (interrupts++ > 0 ? process.exit(130) : stop.resolve('stop')))
  process.on('SIGHUP', () => {
    // SIGHUP also arrives when the terminal closes. In that case stop, instead of reloading.
    if (hasHungUp()) stop.resolve('stop')
    else void running.promise.then((deployment) => deployment.reload())
  })

  const fleet = await Promise.race([stop.promise, load()])
  if (fleet === 'stop') return
  const deployment = new Deployment(fleet, load, log)
  const port = await openPort(settings.DROVER_PORT, settings.DROVER_HOST, () => deployment.fleet)
  try {
    const ready = deployment.start().then(() => settle(fleet))
    if ((await Promise.race([stop.promise, ready])) === 'stop') return
    started(deployment, port.address() as AddressInfo)
    running.resolve(deployment)
    flushCompileCache()
    await stop.promise
    log.info('stopping, once the work in progress is done')
  } finally {
    await deployment.stop(drainDeadline(settings))
  }
}

function hasHungUp(): boolean {
  return process.stdout.isTTY === true && !isatty(process.stdout.fd)
}
