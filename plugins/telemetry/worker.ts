import { type Context, repeatable } from '@drover/plugin'
import { isTracing, spanIdOf, traceOf } from '@drover/session/trace'

/**
 * Points `call.traceparent` at the tool call's own span, so that a service that the tool passes it
 * to appears under that span.
 */
export function apply(ctx: Context): void {
  if (!isTracing(ctx.host.env)) return
  ctx.on(
    'tools/execute',
    repeatable((call, next) => {
      const { traceId, sampled } = traceOf(call.session.uid, call)
      call.traceparent = `00-${traceId}-${spanIdOf(call.session.uid, call.callId)}-0${Number(sampled)}`
      return next()
    }),
  )
}
