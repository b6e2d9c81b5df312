import type { Hooks } from '@drover/kernel/hooks'
import type { CallLimits, HeldSession } from '@drover/plugin'
import type { LoopState } from '@drover/session/state'

/** The limits on the open step's tool calls. `agent/call-limits` runs only if it has any calls. */
export function callLimitsOf(
  { turn }: LoopState,
  { info: session, agent, scope }: HeldSession,
  hooks: Hooks,
): CallLimits {
  const limits: CallLimits = {
    maxParallel: agent.maxParallelToolCalls,
    maxResultBytes: undefined,
    budgetOf: undefined,
  }
  const calls = turn?.step?.ended ? undefined : turn?.step?.reply?.calls
  if (turn && calls?.length)
    hooks.notify('agent/call-limits', scope, { session, agent, turn, calls, limits })
  return limits
}
