import { once } from 'node:events'
import { MAIN_LANE, type ServiceName } from '@drover/contracts/ids'
import { Fleet } from '@drover/kernel/fleet'
import { openPort } from '@drover/kernel/port'
import { pino } from 'pino'
import { composeTree } from '../tree.ts'

const DRAIN_MS = 25_000

export async function serve(services: ServiceName[], { patch }: { patch: string[] }): Promise<void> {
  const { env } = process
  const log = pino({ level: env.DROVER_LOG_LEVEL ?? 'info' })
  const stopped = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')])
  const fleet = await Fleet.load(services, { lane: MAIN_LANE, tree: composeTree(patch), env, log })
  await openPort(Number(env.DROVER_PORT ?? 3080), env.DROVER_HOST ?? '127.0.0.1', () => fleet)
  await Promise.race([stopped, fleet.start().then(() => stopped)])
  await fleet.stop(AbortSignal.timeout(DRAIN_MS))
  process.exit(0)
}
