import type { Context } from 'drover-harness/plugin'

export const service = 'agent-loop'

interface Options {
  /** Never lets a turn stop. */
  nag?: boolean
  /** Runs one tool call at a time. */
  serial?: boolean
  /** Wraps the output of each run. */
  stamp?: boolean
}

/** Removes any message that says "ignore me", and does what the options ask. */
export function apply(ctx: Context, { nag, serial, stamp }: Options): void {
  if (serial)
    ctx.on('agent/call-limits', ({ limits }) => {
      limits.maxParallel = 1
    })
  if (stamp)
    ctx.on('agent/output', ({ turn, outputs }) => {
      for (const { id } of turn.runs) outputs.set(id, { stamped: outputs.get(id) })
    })
  if (nag) ctx.on('agent/turn-stopping', ({ steer }) => steer('Keep going.'))
  ctx.on('agent/pre-step', (step, next) =>
    next({ ...step, messages: step.messages.filter(({ content }) => content !== 'ignore me') }),
  )
}
