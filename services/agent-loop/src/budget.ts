import type { Context } from '@deepseek-ai/cordis'
import type {} from '@drover/plugin/turn'

/** Ends a turn that has used its steps. The next message continues the work. */
export function apply(ctx: Context): void {
  ctx.on('agent/pre-step', ({ agent, step }, next) => {
    if (step <= agent.maxSteps) return next()
    return {
      kind: 'stop',
      reason: 'budget',
      error: { code: 'MAX_STEPS', message: `the turn used all of its ${agent.maxSteps} steps` },
    }
  })
}
