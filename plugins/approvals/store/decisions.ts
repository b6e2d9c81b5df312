import { APPROVAL, DecideApproval, EXPIRED_REASON, parseCallKey } from '@drover/contracts/approvals'
import { DroverError } from '@drover/contracts/errors'
import type { EventData } from '@drover/contracts/events'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Context } from '@drover/plugin'
import { lastEvent } from '@drover/plugin/store'
import { isDistinctApprover } from './distinct-approver.ts'
import { checkEdit } from './edits.ts'
import { expireCalls } from './expiry-timer.ts'
import { callCancelled, findCall } from './parked-call.ts'

export const inject = ['rpc', 'persistence', 'journal', 'jobs']

type Decision = EventData<'approval/decided'>

function expired(id: string): Decision {
  const callId = parseCallKey(id)?.callId ?? ''
  return { id, callId, decision: 'deny', reason: EXPIRED_REASON }
}

function alreadyDecided({ decision, principal, reason }: Decision, wanted: string): DroverError {
  const verb = decision === 'allow' ? 'allowed' : 'denied'
  const outcome = decision === wanted ? `${verb} with other arguments` : verb
  const details = `${principal ? ` by ${principal}` : ''}${reason ? `: ${reason}` : ''}`
  return new DroverError('ALREADY_DECIDED', `this call was already ${outcome}${details}`)
}

/** Records decisions on approvals, and denies the approvals that expire. */
export function apply(ctx: Context): void {
  const { rpc, persistence, journal } = ctx

  /** Commits a decision and returns it, or returns the earlier decision if there is one. */
  async function decide(session: SessionInfo, decision: Decision): Promise<Decision> {
    const written = await journal.answer(session.uid, decision)
    if (written.status === 'committed') return decision
    const earlier =
      written.status === 'repeated' &&
      (await lastEvent(persistence, session, 'approval/decided', written.seq))
    if (!earlier) throw callCancelled(session, decision.callId)
    return earlier.data
  }

  rpc.serve(DecideApproval, async ({ caller, id, verdict }) => {
    const { record, event } = await findCall(persistence, caller, id, 'approval/asked')
    if (!record || event?.data.id !== id)
      throw new DroverError('APPROVAL_NOT_FOUND', `there is no approval "${id}"`)
    const { callId, distinctApprover, expiresAt } = event.data
    await journal.assertAnswerable(record, callId)
    if (
      verdict.decision === 'allow' &&
      distinctApprover &&
      !(await isDistinctApprover(persistence, caller, record, event))
    ) {
      throw new DroverError(
        'FORBIDDEN',
        'this call must be allowed by a named principal who did not ask for it, with another key',
      )
    }
    const edit = await checkEdit(ctx, record, event.data, verdict)
    // The expiry job can run late, so the deadline is also checked here.
    const isLate = expiresAt !== undefined && Date.parse(expiresAt) <= Date.now()
    const logged = await decide(
      record.info,
      isLate
        ? expired(id)
        : { id, callId, ...verdict, arguments: edit, principal: caller.principal },
    )
    const { decision, reason, principal } = logged
    if (decision !== verdict.decision || logged.arguments !== edit)
      throw alreadyDecided(logged, verdict.decision)
    return { id, session: record.info.id, decision, reason, arguments: edit, principal }
  })

  expireCalls(ctx, {
    kind: APPROVAL,
    job: 'approval-expiry',
    payloadOf: ({ id }) => id,
    answerOf: expired,
  })
}
