import { appendFileSync } from 'node:fs'
import { type Context, defineTool, z } from 'drover-harness/plugin'

export const service = ['tool-executor', 'agent-loop', 'api']
export const inject = ['tools', 'systemPrompt', 'sessions']

/** An agent's own plugin, with state. */
export function apply(ctx: Context): void {
  const note = (what: string): void => appendFileSync('effects.log', `${ctx.session?.id} ${what}\n`)
  let count = 0
  ctx.tools.register(
    defineTool({
      name: 'count',
      description: 'Count',
      input: z.object({}),
      execute: () => `${ctx.session?.id} ${++count}`,
    }),
  )
  ctx.systemPrompt.section({
    name: 'private',
    text: () => `Request ${++count} of ${ctx.session?.id}.`,
  })
  ctx.sessions.addProjection({ name: 'length', initial: () => 0, apply: (length) => length + 1 })
  if (ctx.host.service === 'api')
    ctx.on('session/event', ({ type, session }) => type === 'turn/end' && note(`heard ${session}`))
  note('mounted')
  ctx.effect(() => () => note('disposed'))
}
