import { type Context, defineTool, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools']

/** Interns may not deploy, and a contractor's deployment needs an approval. */
export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'whoami',
      description: 'Say who is calling',
      input: z.object({}),
      execute: (_, { principal, claims, metadata, session }) =>
        JSON.stringify({ principal, claims, metadata, owner: session.owner }),
    }),
  )
  const deploys = (call: { name: string; arguments: unknown }) =>
    call.name === 'effect' && JSON.stringify(call.arguments).includes('deploy')
  ctx.tools.guard((call) =>
    deploys(call) && (call.principal?.endsWith(':intern') || call.claims?.role === 'intern')
      ? 'interns may not deploy'
      : undefined,
  )
  ctx.on('tools/pre-execute', (call, next) =>
    deploys(call) && call.principal?.endsWith(':contractor')
      ? { kind: 'ask', reason: 'a contractor asked' }
      : next(),
  )
}
