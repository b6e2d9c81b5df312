import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError, FairSemaphore } from '@drover/plugin'

/** Waits for the tenant's slot, and then runs one short step of its clean-up. */
export type Pace = <Result>(step: () => Promise<Result>) => Promise<Result>

const PAUSE_FACTOR = 2
const MAX_PAUSE_MS = 1000

/**
 * Runs steps one at a time, with tenants in rotation, and pauses after each for twice as long as it
 * took. Clean-up therefore uses at most a third of one connection's time, and slows down when the
 * server is busy.
 */
export function pacer(stopping: AbortSignal): (tenant: string) => Pace {
  const slot = new FairSemaphore(1)
  return (tenant) => async (step) => {
    const release = await slot.acquire(tenant)
    const started = performance.now()
    try {
      if (stopping.aborted) throw new DroverError('UNAVAILABLE', 'this process is stopping')
      return await step()
    } finally {
      void sleep(Math.min(PAUSE_FACTOR * (performance.now() - started), MAX_PAUSE_MS)).then(release)
    }
  }
}
