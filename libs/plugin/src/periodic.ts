import type { Context } from '@deepseek-ai/cordis'
import { every, type PeriodicTask } from '@drover/bus/every'

/**
 * Runs `task` when the service starts, and again `ms` milliseconds after each run ends, until the
 * plugin is unloaded. Every replica runs it. A failure is logged under `name`, once until the task
 * succeeds again. For work that must survive a restart or run only once, use a job.
 *
 * @example
 * runPeriodically(ctx, 60_000, 'refreshing prices', async () => {
 *   prices = await fetchPrices()
 * })
 */
export function runPeriodically(
  ctx: Context,
  ms: number,
  name: string,
  task: () => Promise<void>,
): Pick<PeriodicTask, 'runNow'> {
  let running: PeriodicTask | undefined
  ctx.on('service/start', () => {
    running = every(ms, name, ctx.log, task)
  })
  ctx.effect(() => () => void running?.stop())
  return { runNow: () => running?.runNow() }
}
