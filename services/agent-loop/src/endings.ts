/** The events that end a step or a turn. */
import type { ErrorInfo } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { CallLimits, Ending } from '@drover/plugin'
import { MIN_BYTES } from '@drover/session/abridge'
import { fairShare } from '@drover/session/size'
import type { InboxMessage, LoopState, StepState, TurnState } from '@drover/session/state'
import { NO_USAGE } from '@drover/session/usage'
import { closeCall } from './schedule.ts'

/**
 * The message that opens the next turn: the first followup or, with none, the first steer. The turn
 * acts for the caller who sent it.
 */
export function openerOf({ inbox }: LoopState): InboxMessage | undefined {
  return inbox.find(({ mode }) => mode === 'followup') ?? inbox.find(({ mode }) => mode === 'steer')
}

/** If the results together exceed the limit, `clip` says how much of each the model is shown. */
export function endStep(
  { number, reply }: StepState,
  { maxResultBytes = Infinity }: CallLimits,
): EventDraft {
  const share = fairShare(reply?.calls.map(({ bytes = 0 }) => bytes) ?? [], maxResultBytes)
  return {
    type: 'step/end',
    data: { step: number, clip: share === undefined ? undefined : Math.max(share, MIN_BYTES) },
  }
}

/**
 * Drops the steers that plugins added in this turn. Left in the inbox, each would open a new turn
 * with new limits, so a plugin that always steers would never be stopped.
 */
export function dropPluginSteers({ inbox }: LoopState): EventDraft[] {
  const ids = inbox.flatMap(({ id, mode, source, run }) =>
    mode === 'steer' && source && !run ? [id] : [],
  )
  return ids.length > 0 ? [{ type: 'inbox/dropped', data: { ids, reason: 'rejected' } }] : []
}

/** Finishes each of the turn's runs, and then the turn. `outputs` is by run id. */
export function endTurn(
  { number, runs, usage, answered, step, ...turn }: TurnState,
  { reason, error }: Ending,
  outputs?: ReadonlyMap<string, unknown>,
): EventDraft[] {
  const finished = runs.map(
    ({ id }): EventDraft => ({
      type: 'run/finished',
      data: { id, reason, error, usage, answered, output: outputs?.get(id) },
    }),
  )
  const { ownUsage, usageByModel, model, agentVersion, startedAt } = turn
  const figures = {
    usage,
    ownUsage,
    usageByModel,
    model,
    agentVersion,
    startedAt,
    steps: step?.number ?? 0,
  }
  return [...finished, { type: 'turn/end', data: { turn: number, reason, error, ...figures } }]
}

/**
 * Cancels the open step's calls that no worker has claimed, with `why` as their result. Also ends
 * the step, unless a claimed call is still open.
 */
export function closeStep({ step }: TurnState, why: string, limits: CallLimits): EventDraft[] {
  if (!step || step.ended) return []
  const open = step.reply?.calls.filter(({ status }) => status !== 'closed') ?? []
  const events = open.flatMap((call) =>
    call.status === 'claimed' ? [] : closeCall(call, 'CANCELLED', why),
  )
  const isRunning = open.some(({ status }) => status === 'claimed')
  return isRunning ? events : [...events, endStep(step, limits)]
}

/** Drops the input that was queued before the cancel, and finishes its runs. */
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
 * The next events towards ending a turn with an error. Call it again once they are applied. It
 * returns none while a worker is still running one of the turn's calls.
 */
export function failTurn(
  state: LoopState,
  turn: TurnState,
  error: ErrorInfo,
  limits: CallLimits,
): EventDraft[] {
  if (turn.step && !turn.step.ended)
    return closeStep(turn, `The turn failed before this call finished: ${error.message}`, limits)
  const opener = openerOf(state)
  // A turn that has taken no input drops its opener, which would otherwise open the same turn again.
  if (!turn.step && !turn.consumed && opener)
    return [{ type: 'inbox/dropped', data: { ids: [opener.id], reason: 'rejected' } }]
  return [...cancelInput(state), ...endTurn(turn, { reason: 'error', error })]
}
