import type { Context } from '@deepseek-ai/cordis'
import { ToolError } from '@drover/plugin/tool'
import { z } from 'zod'

/** The longest delay that a timer takes. */
const MAX_TIMER_MS = 2 ** 31 - 1

export const Config = z.strictObject({
  timeoutMs: z.int().positive().default(600_000).describe('For a tool that names none'),
})

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  ctx.on('tools/execute', (call, next) => {
    const ms = call.tool?.timeoutMs ?? config.timeoutMs
    const timer = setTimeout(
      () => call.abort(new ToolError('TIMEOUT', `${call.name} timed out after ${ms} ms.`)),
      Math.min(ms, MAX_TIMER_MS),
    )
    return next().finally(() => clearTimeout(timer))
  })
}
