import type { ErrorInfo } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { ToolErrorCode } from '@drover/contracts/tools'
import type { Ending } from '@drover/plugin/turn'
import { MIN_BYTES } from '@drover/session/abridge'
import { fairShare } from '@drover/session/size'
import type { InboxMessage, LoopState, StepState, TurnState } from '@drover/session/state'
import { NO_USAGE } from '@drover/session/usage'
import { closeCall } from './schedule.ts'

/** The most that the model is shown of one step's results together. */
const BATCH_BYTES = 200 * 1024

/** A turn acts for the caller of the followup that it claims. A steer only opens one when there is no followup. */
export function openerOf({ inbox }: LoopState): InboxMessage | undefined {
  return inbox.find(({ mode }) => mode === 'followup') ?? inbox.find(({ mode }) => mode === 'steer')
}

export function endStep({ number, reply }: StepState): EventDraft {
  const share = fairShare(reply?.calls.map(({ bytes = 0 }) => bytes) ?? [], BATCH_BYTES)
  return {
    type: 'step/end',
    data: { step: number, clip: share === undefined ? undefined : Math.max(share, MIN_BYTES) },
  }
}

/** A plugin's steer belongs to its turn. Left in the inbox, it would open another, with a fresh budget, for ever. */
export function dropPrompts({ inbox }: LoopState): EventDraft[] {
  const ids = inbox.flatMap(({ id, mode, source, run }) =>
    mode === 'steer' && source && !run ? [id] : [],
  )
  return ids.length > 0 ? [{ type: 'inbox/dropped', data: { ids, reason: 'rejected' } }] : []
}

export function endTurn(
  { number, runs, usage, ownUsage, answered }: TurnState,
  { reason, error }: Ending,
  outputs?: ReadonlyMap<string, unknown>,
): EventDraft[] {
  const finished = runs.map(
    ({ id }): EventDraft => ({
      type: 'run/finished',
      data: { id, reason, error, usage, answered, output: outputs?.get(id) },
    }),
  )
  return [...finished, { type: 'turn/end', data: { turn: number, reason, error, usage, ownUsage } }]
}

/** Closes the open step's unclaimed calls, and the step itself unless a worker still has one. */
export function closeStep({ step }: TurnState, code: ToolErrorCode, content: string): EventDraft[] {
  if (!step || step.ended) return []
  const open = step.reply?.calls.filter(({ status }) => status !== 'closed') ?? []
  const events = open.flatMap((call) =>
    call.status === 'claimed' ? [] : closeCall(call, code, content),
  )
  return open.some(({ status }) => status === 'claimed') ? events : [...events, endStep(step)]
}

/** Drops the input that was queued before the cancel. */
export function cancelInput({ inbox, cancel = 0 }: LoopState): EventDraft[] {
  const dropped = inbox.filter(({ seq }) => seq < cancel)
  if (dropped.length === 0) return []
  const runs = dropped.flatMap(({ run }): EventDraft[] =>
    run
      ? [
          {
            type: 'run/finished',
            data: { id: run, reason: 'cancelled', usage: NO_USAGE, answered: false },
          },
        ]
      : [],
  )
  return [
    { type: 'inbox/dropped', data: { ids: dropped.map(({ id }) => id), reason: 'cancelled' } },
    ...runs,
  ]
}

/**
 * The next events on the way to ending a turn that cannot go on. Empty while a worker still has one of its calls.
 * A turn that has claimed nothing yet gives up its input, or that input would open the same turn again.
 */
export function failTurn(state: LoopState, turn: TurnState, error: ErrorInfo): EventDraft[] {
  if (turn.step && !turn.step.ended)
    return closeStep(
      turn,
      'CANCELLED',
      `The turn failed before this call finished: ${error.message}`,
    )
  const opener = openerOf(state)
  if (!turn.step && !turn.consumed && opener)
    return [{ type: 'inbox/dropped', data: { ids: [opener.id], reason: 'rejected' } }]
  return [...cancelInput(state), ...endTurn(turn, { reason: 'error', error })]
}
