import type { Context } from '@deepseek-ai/cordis'
import { every, type PeriodicTask } from '@drover/bus/every'
import type { Handler } from '@drover/bus/handlers'
import type { Method } from '@drover/contracts/rpc'
import type {} from './bus.ts'
import { storeHandler } from './store-handler.ts'

/** Serves a method for as long as the plugin is mounted. The plugin must inject `bus`. */
export function serve<Params, Result>(
  ctx: Context,
  method: Method<Params, Result>,
  handle: Handler<Params, NoInfer<Result>>,
): void {
  ctx.effect(() =>
    ctx.bus.serve(method, method.service === 'session-store' ? storeHandler(handle) : handle),
  )
}

/** Runs `task` again and again, from the start of the service until the plugin is unmounted. */
export function runPeriodically(
  ctx: Context,
  ms: number,
  name: string,
  task: () => Promise<void>,
): Pick<PeriodicTask, 'kick'> {
  let running: PeriodicTask | undefined
  ctx.on('service/start', () => {
    running = every(ms, name, ctx.log, task)
  })
  ctx.effect(() => () => void running?.stop())
  return { kick: () => running?.kick() }
}
