import type { Context } from '@deepseek-ai/cordis'
import type { Method } from '@drover/contracts/rpc'
import type { Handler } from '@drover/plugin'
import { storeHandler } from './store-handler.ts'

export { runPeriodically } from '@drover/plugin'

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
