import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError } from '@drover/contracts/errors'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'

/** Runs one short step of a tenant's clean-up, when its turn comes. */
export type Pace = <Result>(step: () => Promise<Result>) => Promise<Result>

const REST_FACTOR = 2
const MAX_REST_MS = 1000

/**
 * Runs steps one at a time, by tenant in rotation, and rests after each for twice as long as it took. So clean-up takes
 * at most a third of one connection's time, and slows down by itself when the server is busy.
 */
export function pacer(stopping: AbortSignal): (tenant: string) => Pace {
  const turn = new FairSemaphore(1)
  return (tenant) => async (step) => {
    const release = await turn.acquire(tenant)
    const started = performance.now()
    try {
      if (stopping.aborted) throw new DroverError('UNAVAILABLE', 'this process is stopping')
      return await step()
    } finally {
      void sleep(Math.min(REST_FACTOR * (performance.now() - started), MAX_REST_MS)).then(release)
    }
  }
}
