import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import { AnswerParked, GetParked } from '@drover/contracts/approvals'
import { DroverError } from '@drover/contracts/errors'
import { serve } from '@drover/plugin/serve'
import { parkedCallOf, Waits } from './waits.ts'

export const inject = ['bus', 'persistence', 'journal']

/** Takes the answers to calls that their tools parked. */
export function apply(ctx: Context): void {
  const waits = new Waits(ctx.persistence, ctx.journal)

  async function find(tenant: string, id: string, kind: string | undefined) {
    const { record, callId, asked } = (await waits.find(tenant, id, 'tool/parked')) ?? {}
    if (record && asked && asked.data.kind === (kind ?? asked.data.kind)) return { session: record.info, asked }
    // A body hands out its id before it parks, so a quick answer may get here first. Its sender tries again.
    if (!kind && record?.ledger.calls.some((call) => call.id === callId && call.state !== 'parked')) {
      throw new DroverError('UNAVAILABLE', `the call "${id}" is still running`)
    }
    throw new DroverError('NOT_FOUND', `there is no ${kind ?? 'parked call'} "${id}"`)
  }

  serve(ctx, GetParked, async ({ caller, id, kind }) => {
    const { session, asked } = await find(caller.tenant, id, kind)
    return parkedCallOf(session, asked)
  })

  serve(ctx, AnswerParked, async ({ caller: { tenant, principal }, id, kind, answer }) => {
    const { session, asked } = await find(tenant, id, kind)
    const stands = await waits.settle(session, {
      type: 'tool/answered',
      data: { callId: asked.data.callId, ...answer, principal },
    })
    if (isDeepStrictEqual([stands.output, stands.error], [answer.output, answer.error])) return parkedCallOf(session, asked)
    throw new DroverError('ALREADY_DECIDED', `the ${asked.data.kind} "${id}" already has another answer`)
  })
}
