import { type Context, textOf } from 'drover-harness/plugin'

export const service = 'tool-executor'

export function apply(ctx: Context): void {
  ctx.on('tools/post-execute', ({ result }) => ({
    ...result,
    content: textOf(result.content).replaceAll('hunter2', '***'),
  }))
}
