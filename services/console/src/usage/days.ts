/** Ranges of days in UTC, as reports take them. */
const DAY = 86_400_000

/** The longest range that is drawn. */
export const MAX_DAYS = 1100

export interface Range {
  from: string
  to: string
}

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10)

export const RANGES = [
  ['1', 'Today'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['month', 'This month'],
  ['last-month', 'Last month'],
] as const

/** The days that one of `RANGES` stands for now. Any other name stands for 30 days. */
export function rangeNamed(name: string, now = Date.now()): Range {
  const first = (time: number): string => `${dayOf(time).slice(0, 8)}01`
  if (name === 'month') return { from: first(now), to: dayOf(now) }
  if (name === 'last-month') return rangeNamed('month', Date.parse(first(now)) - DAY)
  const days = RANGES.some(([known]) => known === name) ? Number(name) : 30
  return { from: dayOf(now - (days - 1) * DAY), to: dayOf(now) }
}

/** Each day of a range. There are none if it is reversed, too long or not made of days. */
export function daysIn({ from, to }: Range): string[] {
  const length = (Date.parse(to) - Date.parse(from)) / DAY + 1
  if (!(length <= MAX_DAYS)) return []
  return Array.from({ length }, (_, at) => dayOf(Date.parse(from) + at * DAY))
}

const short = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  timeZone: 'UTC',
})

export const dayLabel = (day: string): string => short.format(Date.parse(day))
