import type { Context } from 'drover-harness/plugin'

export const service = 'agent-loop'

/** Never lets a turn stop, and removes any message that says "ignore me". */
export function apply(ctx: Context, { nag }: { nag?: boolean }): void {
  if (nag) ctx.on('agent/turn-stopping', ({ steer }) => steer('Keep going.'))
  ctx.on('agent/pre-step', (step, next) =>
    next({ ...step, messages: step.messages.filter(({ content }) => content !== 'ignore me') }),
  )
}
