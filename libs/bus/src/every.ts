import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '@drover/contracts/errors'
import type { Logger } from 'pino'

export interface PeriodicTask {
  /** Runs the task now, or as soon as the current run ends. It does not hurry a failing task. */
  runNow(): void
  /** Resolves once the run in progress has ended. */
  stop(): Promise<void>
}

/**
 * Runs `task` now, and again `ms` after each run. A failure is logged once, until a run succeeds.
 */
export function every(
  ms: number,
  name: string,
  log: Logger,
  task: () => Promise<void>,
): PeriodicTask {
  let stopped = false
  let runAgain = false
  let wake = (): void => {}
  const done = (async () => {
    let failing = false
    await sleep(0)
    while (!stopped) {
      runAgain = false
      try {
        await task()
        if (failing) log.info(`${name} works again`)
        failing = false
      } catch (error) {
        if (!failing && !stopped)
          log.warn(`${name} failed, and will be tried again: ${messageOf(error)}`)
        failing = true
      }
      if (stopped || (runAgain && !failing)) continue
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, ms)
        wake = () => {
          if (failing && !stopped) return
          clearTimeout(timer)
          resolve()
        }
      })
    }
  })()
  return {
    runNow() {
      runAgain = true
      wake()
    },
    stop() {
      stopped = true
      wake()
      return done
    },
  }
}
