/** The jobs that drive a schedule. Each commits together with its cause. */
import { derivedId, ownerPrefix } from '@drover/plugin'
import type { NewJob } from '@drover/plugin/store'
import type { Active, Tick } from './decide.ts'
import type { Stored } from './tables.ts'

export const JOBS = {
  due: 'schedules/due',
  start: 'schedules/start',
  finished: 'schedules/finished',
  failing: 'schedules/failing',
} as const

export interface TimerPayload {
  schedule: string
  at: number
}

/** The timer for one of a schedule's times. */
export function timerOf({ tenant, uid, session }: Stored, at: number): NewJob & { key: string } {
  const payload: TimerPayload = { schedule: uid, at }
  return {
    kind: JOBS.due,
    tenant,
    uid: session ?? undefined,
    key: `${uid} ${at}`,
    payload,
    due: at,
  }
}

/** A firing always names the same run, so starting it again is a repeat. No other user can take the id. */
export function idsOf(
  { uid, owner, definition }: Stored,
  { number }: Tick,
): Pick<Active, 'run' | 'session'> {
  const run = `${ownerPrefix(owner ?? undefined)}schedule_${uid}_${number}`
  return { run, session: definition.start?.request.session ?? derivedId(`session of ${run}`, run) }
}

/** The uid of the schedule that a run's id names, if it names one. */
export function scheduleOf(run: string): string | undefined {
  return /_schedule_([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})_\d+$/.exec(run)?.[1]
}
