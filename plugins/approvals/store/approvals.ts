import type { Context } from '@deepseek-ai/cordis'
import { DecideApproval } from '@drover/contracts/approvals'
import { DroverError, hasCode } from '@drover/contracts/errors'
import { serve } from '@drover/runtime/serve'
import type {} from '@drover/session-store/work/jobs'
import { refuseIfAbandoned } from '@drover/session-store/work/lanes'
import { isDistinctApprover } from './distinct-approver.ts'
import { Waits } from './waits.ts'

export const inject = ['bus', 'persistence', 'journal', 'jobs']

const EXPIRY = 'approval-expiry'
const EXPIRED = { decision: 'deny', reason: 'nobody decided before the approval expired' } as const

/** Records who decided on a call, and denies what nobody decides in time. */
export function apply(ctx: Context): void {
  const { persistence, journal } = ctx
  const waits = new Waits(persistence, journal)

  serve(ctx, DecideApproval, async ({ caller, id, verdict }) => {
    const { principal } = caller
    const { record, asked } = (await waits.find(caller, id, 'approval/asked')) ?? {}
    if (!record || asked?.data.id !== id)
      throw new DroverError('APPROVAL_NOT_FOUND', `there is no approval "${id}"`)
    const { callId, distinctApprover, expiresAt } = asked.data
    await refuseIfAbandoned(ctx, record, callId)
    if (
      verdict.decision === 'allow' &&
      distinctApprover &&
      !(await isDistinctApprover(persistence, caller, record, asked))
    ) {
      throw new DroverError(
        'FORBIDDEN',
        'this call must be allowed by a named principal who did not ask for it, with another key',
      )
    }
    // The expiry's job may be late, and an approval must not outlive its time for that.
    const late = expiresAt !== undefined && Date.parse(expiresAt) <= Date.now()
    const data = { id, callId, ...(late ? EXPIRED : { ...verdict, principal }) }
    const {
      decision,
      reason,
      principal: by,
    } = await waits.settle(record.info, { type: 'approval/decided', data })
    if (decision === verdict.decision)
      return { id, session: record.info.id, decision, reason, principal: by }
    const how = `${decision === 'allow' ? 'allowed' : 'denied'}${by ? ` by ${by}` : ''}${reason ? `: ${reason}` : ''}`
    throw new DroverError('ALREADY_DECIDED', `this call was already ${how}`)
  })

  ctx.on('store/before-commit', (events) => {
    const last = events.at(-1)
    if (last?.type !== 'approval/asked' || !last.data.expiresAt) return undefined
    return [{ kind: EXPIRY, payload: last.data.id, due: Date.parse(last.data.expiresAt) }]
  })

  ctx.effect(() =>
    ctx.jobs.handle(EXPIRY, async ({ tenant, payload }) => {
      const id = payload as string
      const found = await waits.find({ tenant }, id, 'approval/asked')
      if (!found) return
      await waits
        .settle(found.record.info, {
          type: 'approval/decided',
          data: { id, callId: found.callId, ...EXPIRED },
        })
        .catch((error: unknown) => hasCode(error, 'CONFLICT') || Promise.reject(error))
    }),
  )
}
