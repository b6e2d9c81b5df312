import { messageOf } from '@drover/contracts/errors'
import type { Timing } from '@drover/contracts/schedules'
import { ZonedCron } from './cron.ts'
import { offsetAt } from './zones.ts'

/** An `at` that has passed by no more than this, as by a slow request, fires at once. */
const GRACE_MS = 5000

/** Why the timing is wrong, or undefined if it is right. */
export function problemOf({ cron, timezone, everySeconds, at }: Timing): string | undefined {
  if ([cron, everySeconds, at].filter((field) => field !== undefined).length !== 1)
    return 'give exactly one of `cron`, `everySeconds` and `at`'
  if (cron === undefined)
    return timezone === undefined ? undefined : '`timezone` applies only to `cron`'
  const zone = timezone ?? 'UTC'
  try {
    offsetAt(zone, 0)
  } catch {
    return `the timezone "${zone}" is unknown: use an IANA name, such as "Europe/Berlin"`
  }
  try {
    const never = new ZonedCron(cron, zone).after(Date.now()) === Infinity
    return never ? `the cron expression "${cron}" never fires: no date matches it` : undefined
  } catch (error) {
    return `the cron expression "${cron}" is wrong: ${messageOf(error).replace('CronPattern: ', '')}`
  }
}

/** The first time of a schedule that starts now, or null if it has none. */
export function firstTime(timing: Timing, now: number): number | null {
  if (timing.at === undefined) return timeAfter(timing, now, now)
  const at = Date.parse(timing.at)
  return at >= now - GRACE_MS ? at : null
}

/**
 * The time that follows `due`, for a firing that happens `now`. It passes over the times that were
 * missed in between, and an interval keeps its phase.
 */
export function timeAfter(timing: Timing, due: number, now: number): number | null {
  const { cron, timezone = 'UTC', everySeconds } = timing
  const from = Math.max(due, now)
  if (everySeconds) return from + everySeconds * 1000 - ((from - due) % (everySeconds * 1000))
  const next = cron === undefined ? Infinity : new ZonedCron(cron, timezone).after(from)
  return next < Infinity ? next : null
}

/** Up to `count` times, from `due` on. */
export function comingTimes(
  timing: Timing,
  due: number | null,
  now: number,
  count: number,
): number[] {
  const times: number[] = []
  for (let next = due; next !== null; next = timeAfter(timing, next, now))
    if (times.push(next) === count) break
  return times
}
