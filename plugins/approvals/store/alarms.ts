import type { Context } from '@drover/plugin'
import type { CallAnswer, SessionJob } from '@drover/plugin/store'

export const inject = ['journal', 'jobs']

const ALARM = 'parked/alarm'

/**
 * Answers a call that parked with an alarm, when its time comes. The timer commits with the event
 * that parks the call, and does nothing if the call was answered or cancelled first.
 */
export function apply(ctx: Context): void {
  const { journal, jobs } = ctx
  ctx.on('store/before-commit', (events) => {
    const last = events.at(-1)
    if (last?.type !== 'tool/parked' || !last.data.alarm) return undefined
    const { at, ...answer } = last.data.alarm
    const payload: CallAnswer = { callId: last.data.callId, ...answer }
    return [{ kind: ALARM, payload, due: Date.parse(at) }]
  })
  ctx.effect(() =>
    jobs.handle(ALARM, ({ uid, payload }: SessionJob<CallAnswer>) => journal.answer(uid, payload)),
  )
}
