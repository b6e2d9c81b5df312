import type { Context } from '@deepseek-ai/cordis'
import { AnswerParked, GetParked } from '@drover/contracts/approvals'
import { DroverError } from '@drover/contracts/errors'
import type { Caller } from '@drover/contracts/store'
import { serve } from '@drover/runtime/serve'
import { receipt } from '@drover/session-store/intake/intake'
import { refuseIfAbandoned } from '@drover/session-store/work/lanes'
import { answerCall } from './answer-call.ts'
import { cancelled, parkedCallOf, Waits } from './waits.ts'

export const inject = ['bus', 'persistence', 'journal']

/** Takes the answers to calls that their tools parked. */
export function apply(ctx: Context): void {
  const { persistence, journal } = ctx
  const waits = new Waits(persistence, journal)

  async function find(caller: Caller, id: string, kind: string | undefined) {
    const { record, callId, asked } = (await waits.find(caller, id, 'tool/parked')) ?? {}
    if (record && asked && asked.data.kind === (kind ?? asked.data.kind))
      return { record, session: record.info, asked }
    // A body hands out its id before it parks, so a quick answer may get here first. Its sender tries again.
    if (
      !kind &&
      record?.ledger.calls.some((call) => call.id === callId && call.state !== 'parked')
    ) {
      throw new DroverError('UNAVAILABLE', `the call "${id}" is still running`)
    }
    throw new DroverError('NOT_FOUND', `there is no ${kind ?? 'parked call'} "${id}"`)
  }

  serve(ctx, GetParked, async ({ caller, id, kind }) => {
    const { session, asked } = await find(caller, id, kind)
    return parkedCallOf(session, asked)
  })

  serve(ctx, AnswerParked, async ({ caller, id, kind, answer }) => {
    const { tenant, principal } = caller
    const { record, session, asked } = await find(caller, id, kind)
    const { callId } = asked.data
    await refuseIfAbandoned(ctx, record, callId)
    const proof = receipt(`answer ${id}`, [answer.output, answer.error])
    const { status } = await answerCall(journal, session.uid, { callId, ...answer, principal }, [
      proof,
    ])
    const first = status === 'committed' ? proof : await persistence.findReceipt(tenant, proof.key)
    if (first?.fingerprint === proof.fingerprint) return parkedCallOf(session, asked)
    if (!first && status === 'gone')
      throw new DroverError('UNAVAILABLE', `the session "${session.id}" changed meanwhile`)
    if (!first && status !== 'repeated') throw cancelled(session, callId)
    throw new DroverError(
      'ALREADY_DECIDED',
      `the ${asked.data.kind} "${id}" already has another answer`,
    )
  })
}
