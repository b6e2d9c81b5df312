/** Schedules and their firings, as callers see them. */
import type { Firing, Schedule, Timing } from '@drover/contracts/schedules'
import { comingTimes } from '../timing.ts'
import type { Entry } from './decide.ts'
import type { Stored } from './tables.ts'

const SHOWN_TIMES = 5

const iso = (time: number): string => new Date(time).toISOString()

export function timesFrom(timing: Timing, due: number | null): string[] {
  return comingTimes(timing, due, Date.now(), SHOWN_TIMES).map(iso)
}

export function viewOf(schedule: Stored): Schedule {
  const { id, source, owner, paused_by, definition, state, updated_at } = schedule
  const { timing, overlap, start } = definition
  return {
    id,
    ...timing,
    run: start?.request,
    overlap,
    paused: paused_by !== null,
    pausedBy: paused_by ?? undefined,
    source,
    owner: owner ?? undefined,
    principal: start?.caller.principal,
    next: paused_by ? [] : timesFrom(timing, state.due),
    queued: state.queued.length,
    failures: state.failures,
    updatedAt: updated_at.toISOString(),
  }
}

export function firingOf({ number: _, scheduledAt, firedAt, ...outcome }: Entry): Firing {
  return {
    scheduledAt: iso(scheduledAt),
    firedAt: iso(firedAt),
    ...outcome,
    skipped: outcome.run ? undefined : true,
  }
}
