import { type Context, defineTool, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools']

export function apply(ctx: Context): void {
  const input = z.object({ length: z.int() })
  ctx.tools.register(
    defineTool({
      name: 'fill',
      description: 'Return so many letters',
      input,
      execute: ({ length }) => 'r'.repeat(length),
    }),
  )
}
