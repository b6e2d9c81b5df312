import { SUBAGENT } from '@drover/contracts/subagents'
import type { Context } from '@drover/plugin'

/** Counts running subagents towards `maxParallelToolCalls`, although their calls are parked. */
export function apply(ctx: Context): void {
  ctx.on('agent/call-limits', ({ calls, limits }) => {
    for (const { name, status } of calls)
      if (name === SUBAGENT && status === 'parked') limits.maxParallel--
  })
}
