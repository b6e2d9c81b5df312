import type { Context } from 'drover-harness/plugin'

export const service = 'session-store'
export const inject = ['jobs']

/** Handles jobs of the kind `test`. Those whose payload is "stuck" never end. */
export function apply(ctx: Context): void {
  ctx.effect(() =>
    ctx.jobs.handle('test', async ({ payload }) => payload === 'stuck' && new Promise(() => {})),
  )
}
