import { hostname } from 'node:os'
import { type Context, defineTool, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools']

export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'record',
      description:
        'Have an effect that cannot be undone. If it is held, wait until it is released.',
      input: z.object({ id: z.string(), held: z.boolean().optional() }),
      timeoutMs: 300_000,
      async execute(effect) {
        const body = JSON.stringify({ ...effect, pod: hostname() })
        await (await fetch('http://witness:8000/effects', { method: 'POST', body })).text()
        return 'Recorded.'
      },
    }),
  )
}
