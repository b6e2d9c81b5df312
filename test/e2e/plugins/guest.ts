import { type Context, defineTool, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools', 'sessions', 'systemPrompt', 'llm']

/** What each mounting holds on to, for as long as anything holds on to it. */
export const states: WeakRef<object>[] = []

/** Registers one of everything. */
export function apply(ctx: Context): void {
  const state = { text: 'guest' }
  states.push(new WeakRef(state))
  ctx.tools.register(
    defineTool({
      name: 'guest',
      description: 'Visit',
      input: z.object({}),
      optIn: true,
      execute: () => state.text,
    }),
  )
  ctx.tools.restrict({ deny: ['nothing'] })
  ctx.tools.guard(({ name }) => (name === state.text ? 'no' : undefined))
  ctx.tools.postExecute((_, next) => state && next(), { liveProgress: true })
  ctx.on('tools/pre-execute', (_, next) => state && next())
  ctx.systemPrompt.section({ name: 'guest', text: () => state.text })
  ctx.systemPrompt.variable('guest', () => state.text)
  ctx.sessions.addProjection({ name: 'guest', initial: () => state, apply: (same) => same })
  ctx.sessions.consume({ name: 'guest', from: 'now', handle: () => state })
  ctx.llm.register({
    provider: 'guest',
    async *stream() {
      yield { type: 'text', text: state.text }
    },
  })
}
