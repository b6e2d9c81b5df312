/** Reads from a ledger which work is pending, and who holds it. */
import type { Address } from '@drover/contracts/subjects'
import type { Ledger, OpenCall } from '@drover/plugin/store'

/** Whether the call waits for a worker to take it. */
export function isUnheld(call: OpenCall): boolean {
  return call.state === 'queued' && !call.worker && !call.cancelled
}

/** The call that a worker holds through the delivery with this token. */
export function callHeldWith({ calls }: Ledger, token: string): OpenCall | undefined {
  return calls.find((call) => call.token === token)
}

/** Whether the session waits for a loop to take it. */
export function awaitsLoop(ledger: Ledger): boolean {
  return ledger.wake === 'pending' && !ledger.holder
}

export function holdersOf({ holder, calls }: Ledger): Address[] {
  const holders = holder ? [holder] : []
  for (const { worker } of calls) if (worker && !holders.includes(worker)) holders.push(worker)
  return holders
}

export interface Dispatches {
  /** Whether to queue a wake-up for the loops. */
  wake: boolean
  /** Calls to queue for the workers. */
  calls: OpenCall[]
  /** Calls that the store has just claimed for workers. They must be sent only once. */
  claimed?: OpenCall[]
  /** Running calls to stop. */
  aborts: OpenCall[]
}

/**
 * The work that became pending between two ledgers. If `before` is `EMPTY_LEDGER`, that is all the
 * work that has no holder.
 */
export function dispatchesOf(before: Ledger, after: Ledger, cause?: { kind: string }): Dispatches {
  const earlier = (call: OpenCall): OpenCall | undefined =>
    before.calls.find(({ id }) => id === call.id)
  // A loop that hands a session over with its first decision was never its holder. It has used up
  // the wake-up all the same.
  const hasWakeUp = awaitsLoop(before) && cause?.kind !== 'decision'
  return {
    wake: awaitsLoop(after) && !hasWakeUp,
    calls: after.calls.filter(
      (call) =>
        isUnheld(call) &&
        (earlier(call)?.deliveries !== call.deliveries || earlier(call)?.state === 'parked'),
    ),
    claimed: after.calls.filter((call) => call.isDirect && !earlier(call)),
    aborts: after.calls.filter(
      (call) => call.cancelled && call.worker && !earlier(call)?.cancelled,
    ),
  }
}
