import type { ParkedCall } from '@drover/contracts/approvals'
import type { Context } from '@drover/plugin'
import type { CallAnswer, SessionJob } from '@drover/plugin/store'
import { parkedCallOf } from './parked-call.ts'

/** How the parked calls of one kind expire. */
interface Expiry {
  kind: string
  /** The kind of the timer job. Jobs are stored, so neither this nor their payload may change. */
  job: string
  payloadOf(call: ParkedCall): string
  /** The answer that an expired call gets. */
  answerOf(payload: string): CallAnswer
}

/**
 * Answers each call of a kind when the `expiresAt` in its detail passes. The timer commits with the
 * event that parks the call, and does nothing if the call was answered or cancelled first.
 */
export function expireCalls(ctx: Context, { kind, job, payloadOf, answerOf }: Expiry): void {
  const { journal, jobs } = ctx
  ctx.on('store/before-commit', (events, session) => {
    const last = events.at(-1)
    if (last?.type !== 'approval/asked' && last?.type !== 'tool/parked') return undefined
    const call = parkedCallOf(session, last)
    if (call.kind !== kind) return undefined
    const { expiresAt } = (call.detail ?? {}) as { expiresAt?: string }
    if (!expiresAt) return undefined
    return [{ kind: job, payload: payloadOf(call), due: Date.parse(expiresAt) }]
  })
  ctx.effect(() =>
    jobs.handle(job, ({ uid, payload }: SessionJob<string>) =>
      journal.answer(uid, answerOf(payload)),
    ),
  )
}
