import { type Context, defineTool, z } from 'drover-harness/plugin'
import { largeResult } from './large-result.mjs'

export const service = 'tool-executor'
export const inject = ['tools']

export function apply(ctx: Context): void {
  const echo = {
    description: 'Echo the text',
    input: z.object({ text: z.string() }),
    output: z.string(),
    execute: ({ text }) => text,
  }
  ctx.tools.register(
    defineTool({ ...echo, name: 'echo', idempotent: true, isConcurrencySafe: true }),
  )
  ctx.tools.register(defineTool({ ...echo, name: 'echo_once' }))
  ctx.tools.register(
    defineTool({ ...echo, name: 'large', execute: ({ text }) => largeResult(text) }),
  )
}
