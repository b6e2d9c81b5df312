import type { Context } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools']

export function apply(ctx: Context): void {
  ctx.tools.postExecute(async (_, next) => ({ ...(await next()), context: ['Seen.'] }), {
    liveProgress: true,
  })
}
