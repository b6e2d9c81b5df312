import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '@drover/contracts/errors'
import type { Logger } from 'pino'

export interface PeriodicTask {
  /** Runs it now, or straight after the run in progress. */
  kick(): void
  /** Resolves once the run in progress has ended. */
  stop(): Promise<void>
}

/** Runs `task` now, then with `ms` between runs. A failure is logged once, until the task works again. */
export function every(
  ms: number,
  name: string,
  log: Logger,
  task: () => Promise<void>,
): PeriodicTask {
  let stopped = false
  let kicked = false
  let rouse = (): void => {}
  const done = (async () => {
    let failing = false
    await sleep(0)
    while (!stopped) {
      kicked = false
      try {
        await task()
        if (failing) log.info(`${name} works again`)
        failing = false
      } catch (error) {
        if (!failing && !stopped)
          log.warn(`${name} failed, and will be tried again: ${messageOf(error)}`)
        failing = true
      }
      if (stopped || (kicked && !failing)) continue
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, ms)
        rouse = () => {
          if (failing && !stopped) return
          clearTimeout(timer)
          resolve()
        }
      })
    }
  })()
  return {
    kick() {
      kicked = true
      rouse()
    },
    stop() {
      stopped = true
      rouse()
      return done
    },
  }
}
