/** What becomes of the tool calls that a worker has lost, as pure functions. */
import type { EventDraft } from '@drover/contracts/events'
import type { ToolErrorCode } from '@drover/contracts/tools'
import type { Ledger, OpenCall } from '@drover/plugin/store'
import { append, type Change } from './append.ts'

/** Retry limit. It stops a call that crashes its worker from being retried for ever. */
const MAX_LOSSES = 10
/** The same for a claimed call. It is lower, since a command can take a whole machine down. */
const MAX_ATTEMPTS = 5

const LOST = 'the worker was lost while it ran this call.'
const UNDONE = 'Its changes to the files of the workspace were undone.'

function failure({ id: callId }: OpenCall, code: ToolErrorCode, content: string): EventDraft {
  return {
    type: 'tool/result',
    data: { callId, isError: true, code, content: `${code}: ${content}` },
  }
}

/** The result of a call that has been taken back, unless it may go back on its queue. */
function endingOf(held: OpenCall, { losses, rolledBack = [] }: OpenCall): EventDraft | undefined {
  if (held.state === 'claimed' && held.onLoss !== 'retry') {
    const content =
      held.onLoss === 'undo'
        ? `${LOST} ${UNDONE} Anything else that it does may or may not have taken effect: check before you repeat it.`
        : `${LOST} It may or may not have taken effect: check before you repeat it.`
    return failure(held, 'TOOL_OUTCOME_UNKNOWN', content)
  }
  const wasStarted = rolledBack.length > 0
  if (wasStarted && held.cancelled) return cancellationOf(held)
  if (losses !== MAX_LOSSES && rolledBack.length < MAX_ATTEMPTS) return undefined
  const content = `${losses} workers were lost while they ran this call.`
  return failure(held, 'TOOL_UNDELIVERABLE', wasStarted ? withUndone(held, content) : content)
}

const withUndone = ({ usesWorkspace }: OpenCall, content: string): string =>
  usesWorkspace ? `${content} ${UNDONE}` : content

const cancellationOf = (call: OpenCall): EventDraft =>
  failure(call, 'CANCELLED', withUndone(call, 'the call was cancelled.'))

/**
 * Takes the affected calls back from their workers. A claimed call runs again only if it can have
 * changed nothing but files, which were never committed. Any other claimed call may have had its
 * effect, so it gets an error result. A call that is not claimed goes back on its queue.
 */
export function recover(before: Ledger, affects: (call: OpenCall) => boolean): Change {
  const results: EventDraft[] = []
  const calls = before.calls.map((call): OpenCall => {
    if (!affects(call)) return call
    const { state, worker, token, losses = 0, rolledBack } = call
    const queued: OpenCall = {
      ...call,
      state: 'queued',
      worker: undefined,
      token: undefined,
      isDirect: undefined,
      onLoss: undefined,
      losses: worker ? losses + 1 : call.losses,
      deliveries: call.deliveries + 1,
      rolledBack: state === 'claimed' && token ? [...(rolledBack ?? []), token] : rolledBack,
    }
    const ending = endingOf(call, queued)
    if (ending) results.push(ending)
    return queued
  })
  const { ledger } = append({ ...before, calls, next: undefined }, results)
  return { ledger: results.length > 0 ? { ...ledger, wake: 'pending' } : ledger, events: results }
}

/**
 * The results that a cancel gives the calls that wait to run again. The loop would wait for their
 * workers, because the log shows them as started.
 */
export function cancelRetries({ calls }: Ledger): EventDraft[] {
  return calls.filter((call) => call.state === 'queued' && call.rolledBack).map(cancellationOf)
}
