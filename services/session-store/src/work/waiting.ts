import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { GetLoopWaits, GetWaits, type Wait } from '@drover/contracts/waiting'
import type { Ledger, OpenCall, SessionRecord } from '@drover/plugin/store'

/** If a loop does not answer in this time, its sessions are reported as waiting for the loop. */
const LOOP_ANSWER_MS = 500

/** The wait of a call that is parked under this kind. */
export function waitFor(kind: string | undefined): Wait {
  return kind === 'approval' ? { kind } : { kind: 'answer', name: kind }
}

function waitOf({ id, state, awaits, worker, pool }: OpenCall): Wait {
  if (state !== 'parked')
    return worker ? { kind: 'tool', callId: id } : { kind: 'worker', name: pool, callId: id }
  return { ...waitFor(awaits), callId: id }
}

/** `reported` is what the loop that holds the session says, if it has said anything. */
export function waitsOf(
  { wake, holder, turn, calls, waitsFor }: Ledger,
  reported: Wait | undefined,
): Wait[] {
  if (wake === 'backlog') return [{ kind: 'admission' }]
  const waits = calls.map(waitOf)
  const ofLoop = wake === 'none' ? waitsFor : reported
  if (ofLoop) return [ofLoop, ...waits]
  if (wake === 'pending' && (!holder || waits.length === 0)) return [{ kind: 'loop' }, ...waits]
  // A loop releases a turn that has no open call only to wait for an alarm.
  return turn && waits.length === 0 ? [{ kind: 'retry' }] : waits
}

export const inject = ['bus', 'rpc', 'persistence']

/** Reports what a turn is waiting for, from its ledger and from the loop that holds it. */
export function apply(ctx: Context): void {
  const { bus, persistence } = ctx

  async function of(records: readonly SessionRecord[]): Promise<Wait[][]> {
    const reported: Record<string, Wait> = {}
    const questions = [...Map.groupBy(records, ({ ledger }) => ledger.holder)].map(
      async ([loop, held]) => {
        if (loop)
          Object.assign(
            reported,
            await bus.call(loop, GetLoopWaits, { uids: held.map(({ info }) => info.uid) }).result,
          )
      },
    )
    await Promise.race([
      Promise.allSettled(questions),
      sleep(LOOP_ANSWER_MS, undefined, { ref: false }),
    ])
    return records.map(({ info, ledger }) => waitsOf(ledger, reported[info.uid]))
  }

  ctx.provide('waits', { of })
  ctx.rpc.serve(GetWaits, async ({ uid }) => {
    const record = await persistence.load(uid)
    return record ? (await of([record])).flat() : []
  })
}
