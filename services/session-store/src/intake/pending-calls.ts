import { callKey } from '@drover/contracts/approvals'
import { CALL, type CallDetail, type PendingCall } from '@drover/contracts/calls'
import type { Ledger, LoadedSession, SessionRecord } from '@drover/plugin/store'

/**
 * Whether calls wait for the caller, and no other call of the caller's tools is about to. The calls
 * of one reply park one by one, and the caller should get them together.
 */
export function waitsForCaller({ calls }: Ledger): boolean {
  return (
    calls.some(({ awaits, cancelled }) => awaits === CALL && !cancelled) &&
    !calls.some(({ isCallers, resume }) => isCallers && resume.length === 0)
  )
}

/** The calls that wait for the caller of this run, in the order that the model made them. */
export async function pendingCalls(
  session: LoadedSession,
  { info, ledger }: SessionRecord,
  run: string,
): Promise<PendingCall[]> {
  if (!waitsForCaller(ledger)) return []
  const parked = await Promise.all(
    ledger.calls
      .flatMap(({ awaits, resume }) => (awaits === CALL ? resume.slice(-1) : []))
      .map((seq) => session.eventAt<'tool/parked'>(seq)),
  )
  return parked.flatMap(({ data }) => {
    const { run: owner, ...call } = data.detail as CallDetail
    return owner === run ? { id: callKey(info, data.callId), ...call } : []
  })
}
