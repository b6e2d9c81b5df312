import { AnswerParked, GetParked } from '@drover/contracts/approvals'
import { DroverError } from '@drover/contracts/errors'
import type { Caller } from '@drover/contracts/store'
import type { Context } from '@drover/plugin'
import { receipt } from '@drover/plugin/store'
import { callCancelled, findCall, parkedCallOf } from './parked-call.ts'

export const inject = ['rpc', 'persistence', 'journal']

/** Records the answers to questions, and to other calls that their tools parked. */
export function apply({ rpc, persistence, journal }: Context): void {
  async function requireCall(caller: Caller, id: string, kind: string | undefined) {
    const { record, callId, event } = await findCall(persistence, caller, id, 'tool/parked')
    if (record && event && (!kind || kind === event.data.kind))
      return { record, call: parkedCallOf(record.info, event) }
    // A tool can share its call's id before it parks, so an answer can arrive too early.
    // UNAVAILABLE makes the sender retry.
    const open = record?.ledger.calls.find((call) => call.id === callId)
    if (!kind && open && open.state !== 'parked')
      throw new DroverError('UNAVAILABLE', `the call "${id}" is still running`)
    throw new DroverError('NOT_FOUND', `there is no ${kind ?? 'parked call'} "${id}"`)
  }

  rpc.serve(GetParked, async ({ caller, id, kind }) => (await requireCall(caller, id, kind)).call)

  rpc.serve(AnswerParked, async ({ caller, id, kind, answer }) => {
    const { tenant, principal } = caller
    const { record, call } = await requireCall(caller, id, kind)
    const { callId } = call
    await journal.assertAnswerable(record, callId)
    // The answer is not in the log, so its receipt tells a repeat from a different answer.
    const own = receipt(`answer ${id}`, [answer.output, answer.error])
    const { uid } = record.info
    const { status } = await journal.answer(uid, { callId, ...answer, principal }, [own])
    const stored = status === 'committed' ? own : await persistence.findReceipt(tenant, own.key)
    if (stored?.fingerprint === own.fingerprint) return call
    if (stored || status === 'repeated')
      throw new DroverError(
        'ALREADY_DECIDED',
        `the ${call.kind} "${id}" ${stored ? 'already has another answer' : 'has passed its time limit'}`,
      )
    if (status === 'gone')
      throw new DroverError('UNAVAILABLE', `the session "${call.session}" changed meanwhile`)
    throw callCancelled(record.info, callId)
  })
}
