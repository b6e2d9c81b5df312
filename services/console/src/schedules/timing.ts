/** A schedule's timing, as a form holds it and as a person reads it. */
import type { Timing } from '@drover/contracts/schedules'
import cronstrue from 'cronstrue'
import { plural } from '../text/format.ts'

export const UNITS = { second: 1, minute: 60, hour: 3600, day: 86_400 }
type Unit = keyof typeof UNITS

export interface TimingForm {
  kind: 'cron' | 'every' | 'at'
  cron: string
  timezone: string
  every: string
  unit: Unit
  /** In the browser's zone, as `<input type="datetime-local">` has it. */
  at: string
}

function intervalOf(seconds: number): { amount: number; unit: Unit } {
  const unit =
    (Object.keys(UNITS) as Unit[]).findLast((unit) => seconds % UNITS[unit] === 0) ?? 'second'
  return { amount: seconds / UNITS[unit], unit }
}

function localTime(time: string): string {
  const date = new Date(time)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
}

export function timingForm({ cron, timezone, everySeconds, at }: Timing): TimingForm {
  const { amount, unit } = intervalOf(everySeconds ?? UNITS.hour)
  return {
    kind: at ? 'at' : everySeconds ? 'every' : 'cron',
    cron: cron ?? '0 9 * * mon-fri',
    timezone: timezone ?? (cron ? 'UTC' : Intl.DateTimeFormat().resolvedOptions().timeZone),
    every: `${amount}`,
    unit,
    at: at ? localTime(at) : '',
  }
}

/** Undefined until the form is filled in. */
export function timingOf({
  kind,
  cron,
  timezone,
  every,
  unit,
  at,
}: TimingForm): Timing | undefined {
  if (kind === 'cron')
    return cron.trim() ? { cron, timezone: timezone.trim() || undefined } : undefined
  if (kind === 'every')
    return +every > 0 ? { everySeconds: Math.round(+every * UNITS[unit]) } : undefined
  return Date.parse(at) ? { at: new Date(at).toISOString() } : undefined
}

/** A time with its weekday and zone. The zone is the browser's unless one is given. */
export function fullTime(time: string, timeZone?: string): string {
  const date = new Date(time)
  return date.toLocaleString(undefined, {
    weekday: 'short',
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    second: date.getSeconds() > 0 ? '2-digit' : undefined,
    hourCycle: 'h23',
    timeZoneName: 'short',
    timeZone,
  })
}

function cronInWords(cron: string): string {
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true })
  } catch {
    // The server takes some forms that the library does not.
    return cron
  }
}

export function describeTiming({ cron, timezone = 'UTC', everySeconds, at }: Timing): string {
  if (at) return `Once, on ${fullTime(at)}`
  if (!everySeconds) return `${cronInWords(cron ?? '')} (${timezone})`
  const { amount, unit } = intervalOf(everySeconds)
  return `Every ${amount === 1 ? unit : plural(amount, unit)}`
}
