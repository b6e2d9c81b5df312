import type { Context } from '@drover/plugin'
import { ReplayCall } from './methods.ts'

export const inject = ['store']

/** Answers a rerun's calls from its recording. The worker itself refuses any that may not run. */
export function apply(ctx: Context): void {
  const { store } = ctx

  ctx.on('tools/replay', async ({ call, written, mayRun }, next) => {
    const { session, callId, name, tool, agent } = call
    // A call in any other turn is a caller's command.
    if (call.turn !== session.rerun?.turn) {
      call.sandbox = { ...call.sandbox, network: [] }
      return next()
    }
    const result = await store.ask(session, ReplayCall, {
      session,
      callId,
      name,
      arguments: written,
      usesWorkspace: Boolean(tool?.usesWorkspace || tool?.changesOnlyFiles),
      mayRun,
      hasSetup: agent.setup !== undefined,
    })
    return result ?? next()
  })
}
