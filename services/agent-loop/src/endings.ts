import type { ErrorInfo } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { ToolErrorCode } from '@drover/contracts/tools'
import type { Ending } from '@drover/plugin/turn'
import type { LoopState, TurnState } from '@drover/session/state'
import { NO_USAGE } from '@drover/session/usage'
import { closeCall } from './schedule.ts'

export function endTurn(
  { number, runs, usage, answered }: TurnState,
  { reason, error }: Ending,
  outputs?: ReadonlyMap<string, unknown>,
): EventDraft[] {
  const finished = runs.map(
    ({ id }): EventDraft => ({ type: 'run/finished', data: { id, reason, error, usage, answered, output: outputs?.get(id) } }),
  )
  return [...finished, { type: 'turn/end', data: { turn: number, reason, error, usage } }]
}

/** Closes the open step's unclaimed calls, and the step itself unless a worker still has one. */
export function closeStep({ step }: TurnState, code: ToolErrorCode, content: string): EventDraft[] {
  if (!step || step.ended) return []
  const open = step.reply?.calls.filter(({ status }) => status !== 'closed') ?? []
  const events = open.flatMap((call) => (call.status === 'claimed' ? [] : closeCall(call, code, content)))
  return open.some(({ status }) => status === 'claimed') ? events : [...events, { type: 'step/end', data: { step: step.number } }]
}

/** Drops the input that was queued before the cancel. */
export function cancelInput({ inbox, cancel = 0 }: LoopState): EventDraft[] {
  const dropped = inbox.filter(({ seq }) => seq < cancel)
  if (dropped.length === 0) return []
  const runs = dropped.flatMap(({ run }): EventDraft[] =>
    run ? [{ type: 'run/finished', data: { id: run, reason: 'cancelled', usage: NO_USAGE, answered: false } }] : [],
  )
  return [{ type: 'inbox/dropped', data: { ids: dropped.map(({ id }) => id), reason: 'cancelled' } }, ...runs]
}

/**
 * The next events on the way to ending a turn that cannot go on. Empty while a worker still has one of its calls.
 * A turn that has claimed nothing yet gives up its input, or that input would open the same turn again.
 */
export function failTurn(state: LoopState, turn: TurnState, error: ErrorInfo): EventDraft[] {
  if (turn.step && !turn.step.ended)
    return closeStep(turn, 'CANCELLED', `The turn failed before this call finished: ${error.message}`)
  const opener = state.inbox.find(({ mode }) => mode !== 'inject')
  if (!turn.step && !turn.consumed && opener) return [{ type: 'inbox/dropped', data: { ids: [opener.id], reason: 'rejected' } }]
  return [...cancelInput(state), ...endTurn(turn, { reason: 'error', error })]
}
