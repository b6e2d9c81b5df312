import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import { MAIN_LANE } from '@drover/contracts/ids'
import { SUBAGENT } from '@drover/contracts/subagents'
import type { Job, SessionRecord } from '@drover/plugin/persistence'
import { childId } from '@drover/plugins/subagents/delegation'
import type {} from './jobs.ts'

/** Owed by a session that is taken out of the lane of a process that has gone. */
export const adoption = (lane: string): Job => ({ kind: 'adoption', payload: lane })

/** An answer to a `drover run` that has gone would be accepted, and then nothing would act on it. */
export async function refuseIfAbandoned(
  { bus }: Pick<Context, 'bus'>,
  { info, lane, keeper, ledger }: SessionRecord,
  callId: string,
): Promise<void> {
  if (
    lane === bus.lane ||
    lane === MAIN_LANE ||
    !ledger.calls.some(({ id, awaits }) => id === callId && awaits)
  )
    return
  if ((await bus.probe(keeper, 1000)) !== 'absent') return
  throw new DroverError(
    'CONFLICT',
    `the \`drover run\` that asked has ended. Continue ${info.parent ? `the session that "${info.id}" is a subagent of` : `"${info.id}"`} with \`drover run --session\`, which asks again, or cancel it`,
  )
}

export const inject = ['database', 'persistence', 'journal', 'jobs']

/** Brings a session's jobs and subagents along when another process takes over the turn of a killed `drover run`. */
export function apply(ctx: Context): void {
  const { database, persistence, journal, jobs, host } = ctx
  ctx.effect(() =>
    jobs.handle('adoption', async ({ tenant, uid, payload }) => {
      const lane = payload as string
      const left = database.db
        .updateTable('jobs')
        .where('lane', '=', lane)
        .where('session', '=', uid)
      await left.set({ lane: host.lane }).execute()
      for (const { id, awaits } of (await persistence.load(uid))?.ledger.calls ?? []) {
        const child =
          awaits === SUBAGENT && (await persistence.find({ tenant, id: childId({ uid }, id) }))
        if (!child || (await persistence.load(child.info.uid))?.lane !== lane) continue
        const operation = { kind: 'input' as const, events: [], admitted: true }
        await journal.write(child.info.uid, { operation, adopt: true, jobs: [adoption(lane)] })
      }
    }),
  )
}
