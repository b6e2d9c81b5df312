import { type Context, defineTool, type Projection, z } from 'drover-harness/plugin'

declare module 'drover-harness/plugin' {
  interface SessionEventMap {
    'tally/added': { amount: number }
    'tally/undeclared': { amount: number }
  }
}

export const service = ['tool-executor', 'api']
export const inject = ['tools', 'sessions']

export function apply(ctx: Context): void {
  const { sessions } = ctx
  sessions.define('tally/added', z.object({ amount: z.int() }))
  const total: Projection<{ total: number }, 'tally/added'> = {
    name: 'tally',
    types: ['tally/added'],
    initial: () => ({ total: 0 }),
    apply: ({ total }, { data }) => ({ total: total + data.amount }),
  }
  sessions.addProjection(total)
  ctx.tools.register(
    defineTool({
      name: 'tally',
      description: 'Add to the total',
      input: z.object({
        amount: z.number(),
        type: z.enum(['tally/added', 'tally/undeclared', 'turn/end']).default('tally/added'),
      }),
      async execute({ amount, type }, { session, idempotencyKey }) {
        for (const _ of ['once', 'again'])
          await sessions.append(session, type as 'tally/added', { amount }, idempotencyKey)
        const events = await sessions.read(session, { types: ['tally/added'] })
        return `${events.length} make ${(await sessions.project(session, total)).total}`
      },
    }),
  )
}
