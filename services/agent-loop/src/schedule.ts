import type { Actor } from '@drover/contracts/actor'
import type { Allowance } from '@drover/contracts/agent'
import type { EventDraft } from '@drover/contracts/events'
import { SUBAGENT } from '@drover/contracts/subagents'
import type { CatalogTool, ToolErrorCode } from '@drover/contracts/tools'
import type { CallState } from '@drover/session/state'
import { shareOf } from './allowance.ts'

export interface Scheduling {
  /** The tools that the model was offered, each with the pool that serves it. */
  tools: readonly Pick<CatalogTool, 'name' | 'isConcurrencySafe' | 'pool' | 'hash'>[]
  maxParallel: number
}

/** Closes a call without a worker. One that was never dispatched is logged first, so that every result has its call. */
export function closeCall(
  { callId, name, status }: CallState,
  code: ToolErrorCode,
  content: string,
): EventDraft[] {
  const result: EventDraft = { type: 'tool/result', data: { callId, isError: true, code, content } }
  return status === 'pending' ? [{ type: 'tool/call', data: { callId, name } }, result] : [result]
}

/**
 * The calls that may start now. Neighbours that are safe to overlap run together; any other call is a barrier.
 * A parked call does not count towards the limit, unless a subagent is at work behind it.
 */
export function schedule(
  calls: readonly CallState[],
  { tools, maxParallel }: Scheduling,
  remaining?: Allowance,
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
        events.push(
          ...closeCall(
            call,
            'UNKNOWN_TOOL',
            `There is no tool "${name}". The tools are: ${tools.map((known) => known.name).join(', ') || 'none'}.`,
          ),
        )
        continue
      }
      if (tool.isConcurrencySafe ? running >= maxParallel : open > 0) break
      const budget =
        remaining &&
        shareOf(
          remaining,
          calls.filter((other) => other.name === name && other.status !== 'closed').length,
        )
      events.push({
        type: 'tool/call',
        data: { callId, name, pool: tool.pool, hash: tool.hash, budget, others },
      })
    }
    if (!tool?.isConcurrencySafe) break
    open++
    if (status !== 'parked' || name === SUBAGENT) running++
  }
  return events
}
