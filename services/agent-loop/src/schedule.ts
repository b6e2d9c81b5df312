import type { Actor } from '@drover/contracts/actor'
import type { EventDraft } from '@drover/contracts/events'
import type { CatalogTool, ToolErrorCode } from '@drover/contracts/tools'
import type { CallLimits } from '@drover/plugin'
import type { CallState } from '@drover/session/state'

export interface Scheduling extends CallLimits {
  /** The tools that the model was offered, each with the pool that serves it. */
  tools: readonly Pick<CatalogTool, 'name' | 'isConcurrencySafe' | 'pool' | 'hash' | 'caller'>[]
}

/**
 * Gives a call an error result without a worker. A call that was never dispatched gets its
 * `tool/call` first, so that every result in the log has one.
 */
export function closeCall(
  { callId, name, status }: CallState,
  code: ToolErrorCode,
  content: string,
): EventDraft[] {
  const result: EventDraft = { type: 'tool/result', data: { callId, isError: true, code, content } }
  return status === 'pending' ? [{ type: 'tool/call', data: { callId, name } }, result] : [result]
}

/**
 * The events that start the calls that may start now. Calls start in the order of the reply.
 * Consecutive calls of concurrency-safe tools run together, up to `maxParallel`, and parked ones do
 * not count towards that. Any other call runs alone.
 */
export function schedule(
  calls: readonly CallState[],
  { tools, maxParallel, budgetOf }: Scheduling,
  others?: readonly Actor[],
): EventDraft[] {
  const events: EventDraft[] = []
  let open = 0
  let running = 0
  for (const call of calls) {
    const { callId, name, status } = call
    if (status === 'closed') continue
    const tool = tools.find((candidate) => candidate.name === name)
    if (status === 'pending') {
      if (!tool) {
        const known = tools.map((other) => other.name).join(', ') || 'none'
        const why = `There is no tool "${name}". The tools are: ${known}.`
        events.push(...closeCall(call, 'UNKNOWN_TOOL', why))
        continue
      }
      // With no call open, one starts whatever the limit, or the step would end without results.
      if (open > 0 && (!tool.isConcurrencySafe || running >= maxParallel)) break
      const { pool, hash, caller } = tool
      events.push({
        type: 'tool/call',
        data: { callId, name, pool, hash, caller, budget: budgetOf?.(call), others },
      })
    }
    if (!tool?.isConcurrencySafe) break
    open++
    if (status !== 'parked') running++
  }
  return events
}
