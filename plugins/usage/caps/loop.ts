import { CheckCaps } from '@drover/contracts/caps'
import { type Context, skipWhen } from '@drover/plugin'
import { trackCappedTenants } from './capped-tenants.ts'
import { spenderOf } from './rules.ts'

export const inject = ['rpc']

/** Ends a turn before its next step, if a cap that covers it is used up. */
export function apply(ctx: Context): void {
  const isCapped = trackCappedTenants(ctx)
  ctx.on(
    'agent/pre-step',
    skipWhen(
      ({ session }) => !isCapped(session.tenant),
      async ({ session, turn }, next) => {
        if (!isCapped(session.tenant)) return next()
        const spent = { turn: turn.number, usage: turn.ownUsage ?? turn.usage }
        const error = await ctx.rpc.call(CheckCaps, { ...spenderOf(session), ...spent })
        return error ? { kind: 'stop', reason: 'budget', error } : next()
      },
    ),
  )
}
