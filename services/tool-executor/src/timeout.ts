import { type Context, repeatable, ToolError } from '@drover/plugin'
import { z } from 'zod'

/** The longest delay that `setTimeout` accepts. */
const MAX_TIMER_MS = 2 ** 31 - 1

export const Config = z.strictObject({
  timeoutMs: z
    .int()
    .positive()
    .default(600_000)
    .describe('The timeout of a tool that sets no `timeoutMs`'),
})

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  ctx.on(
    'tools/execute',
    repeatable((call, next) => {
      const ms = call.tool?.timeoutMs ?? config.timeoutMs
      const timer = setTimeout(
        () => call.abort(new ToolError('TIMEOUT', `${call.name} timed out after ${ms} ms.`)),
        Math.min(ms, MAX_TIMER_MS),
      )
      return next().finally(() => clearTimeout(timer))
    }),
  )
}
