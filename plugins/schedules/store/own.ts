import { actorOf } from '@drover/contracts/actor'
import type { Timing } from '@drover/contracts/schedules'
import type { SessionRef } from '@drover/contracts/sessions'
import { type Context, DroverError, derivedId } from '@drover/plugin'
import { lastEvent } from '@drover/plugin/store'
import { CreateOwnSchedule, DeleteOwnSchedule, ListOwnSchedules } from '../methods.ts'
import { comingTimes, firstTime } from '../timing.ts'
import type { Config } from './config.ts'
import { checkRoom, checkTiming } from './requests.ts'
import { type Db, parse, type Stored, selectSchedules } from './tables.ts'
import { viewOf } from './views.ts'
import type { ScheduleWriter, Settings } from './writer.ts'

/** How many of a schedule's coming times are checked against the least interval. */
const CHECKED_TIMES = 61

const isFinished = ({ state, paused_by }: Stored): boolean =>
  !paused_by && state.due === null && state.active.every(({ uid }) => uid)

/** A single firing counts from now, or an agent could come back at any rate with one after another. */
function checkRate(timing: Timing, now: number, minSeconds: number): void {
  const times = comingTimes(timing, firstTime(timing, now), now, CHECKED_TIMES)
  if (timing.at) times.unshift(now)
  if (times.some((time, index) => time - (times[index - 1] ?? -Infinity) < minSeconds * 1000))
    throw new DroverError(
      'INVALID_REQUEST',
      `firings must be at least ${minSeconds} seconds apart, and a single one that far from now`,
    )
}

/** Serves the tools with which an agent schedules turns in its own session. */
export function serveTools(ctx: Context, db: Db, writer: ScheduleWriter, config: Config): void {
  const { rpc, persistence, host } = ctx

  async function madeIn({ uid }: SessionRef): Promise<Stored[]> {
    const rows = await selectSchedules(db).where('session', '=', uid).orderBy('uid').execute()
    return rows.map(parse)
  }

  const remove = ({ tenant, uid }: SessionRef, id: string): Promise<boolean> =>
    writer.delete({ tenant, id }, ({ session }) => session === uid)

  /** The later turns act for the callers of this one, so the same policy applies to them. */
  async function contextOf(session: SessionRef, callId: string) {
    const record = await persistence.load(session.uid)
    const call = record?.ledger.calls.find(({ id }) => id === callId)
    if (!record || !call || call.cancelled)
      throw new DroverError('CONFLICT', 'the call was cancelled')
    const { info } = record
    if (info.parent) throw new DroverError('FORBIDDEN', "a subagent's session ends with its task")
    if (host.isOneOff) throw new DroverError('FORBIDDEN', '`drover run` ends with this turn')
    const [turn, made] = await Promise.all([
      lastEvent(persistence, info, 'turn/start', call.seq),
      lastEvent(persistence, info, 'tool/call', call.seq),
    ])
    return {
      // A call that runs again names the same schedule.
      id: `agent_${derivedId(`schedule of ${info.uid} ${call.seq}`).slice(0, 16)}`,
      caller: { tenant: info.tenant, owner: info.owner, ...actorOf(turn?.data ?? {}) },
      others: made?.data.others,
      request: { session: info.id, metadata: turn?.data.metadata },
    }
  }

  rpc.serve(CreateOwnSchedule, async ({ session, callId, timing: given, inSeconds, message }) => {
    const { id, request, ...actors } = await contextOf(session, callId)
    const existing = await madeIn(session)
    const earlier = existing.find((schedule) => schedule.id === id)
    if (earlier) return viewOf(earlier)

    const { cron, everySeconds, at } = given
    if ([inSeconds, at, everySeconds, cron].filter((field) => field !== undefined).length !== 1)
      throw new DroverError('INVALID_REQUEST', 'give one of inSeconds, at, everySeconds and cron')
    const now = Date.now()
    const timing = inSeconds ? { at: new Date(now + inSeconds * 1000).toISOString() } : given
    checkTiming(timing)
    checkRate(timing, now, config.minSeconds)

    // A session runs one such call at a time, so the count cannot go stale.
    const finished = existing.filter(isFinished)
    for (const schedule of finished) await remove(session, schedule.id)
    if (existing.length - finished.length >= config.perSession)
      throw new DroverError(
        'QUOTA_EXCEEDED',
        `a session may have ${config.perSession} schedules: delete one with schedule_delete`,
      )
    const content = `Your schedule ${id} is due. The message that you left for yourself:\n${message}`
    const start = { ...actors, request: { ...request, content } }
    async function settings(_: unknown, tx: Db): Promise<Settings> {
      await checkRoom(tx, actors.caller, config.perUser)
      const definition = { timing, overlap: 'skip' as const, start }
      return { source: 'agent', session: session.uid, paused_by: null, definition }
    }
    // Otherwise each turn could set a new expression whose first time is a moment away.
    const from = cron ? now + config.minSeconds * 1000 : now
    return viewOf(await writer.write({ tenant: session.tenant, id }, settings, from))
  })

  rpc.serve(ListOwnSchedules, async ({ session }) =>
    (await madeIn(session)).filter((schedule) => !isFinished(schedule)).map(viewOf),
  )

  rpc.serve(DeleteOwnSchedule, ({ session, id }) => remove(session, id))
}
