import { CALL, type CallDetail } from '@drover/contracts/calls'
import type { Context } from '@drover/plugin'

export const inject = ['parked']

/** Provides `ctx.calls`, which is `ctx.parked` for the calls of the caller's tools. */
export function apply(ctx: Context): void {
  const { parked } = ctx
  ctx.provide('calls', {
    async list(query) {
      const { items, next } = await parked.list(CALL, query)
      return {
        items: items.map(({ id, session, askedAt, detail }) => ({
          id,
          session,
          ...(detail as CallDetail),
          askedAt,
        })),
        next,
      }
    },

    async answer(id, { output, error: message }, caller) {
      const answer = message ? { error: { code: 'TOOL_FAILED', message } } : { output }
      const { session } = await parked.answer(id, answer, { caller, kind: CALL })
      return { id, session }
    },
  })
}
