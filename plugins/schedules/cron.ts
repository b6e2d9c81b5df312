import { Cron } from 'croner'
import { changeBetween } from './zones.ts'

const DAY = 86_400_000

const FULL_NAMES =
  /\b(january|february|march|april|june|july|august|september|october|november|december|(sun|mon|tues|wednes|thurs|fri|satur)day)\b/g

/**
 * A cron expression in a time zone. The library only matches readings of a clock. Its own handling
 * of zones drops or doubles some times when the clocks change, so that is done here:
 *
 * - A time that is skipped fires as if the clocks had not changed yet, so 02:30 becomes 03:30.
 * - A time that is repeated fires the first time.
 * - An expression for every hour names no time of day, and keeps its pace through a repeated hour.
 */
export class ZonedCron {
  readonly #pattern: Cron
  readonly #zone: string
  readonly #isEveryHour: boolean

  /** Throws if the expression is wrong. */
  constructor(expression: string, zone: string) {
    const text = expression.toLowerCase().replace(FULL_NAMES, (name) => name.slice(0, 3))
    const fields = text.split(/\s+/)
    if (!/^@\w+$/.test(text) && fields.length !== 5 && fields.length !== 6)
      throw new Error(
        'it needs five fields: minute, hour, day of the month, month and day of the week',
      )
    // The library would take such text for a date.
    if (text.includes(':')) throw new Error('it cannot have a ":"')
    this.#pattern = new Cron(fields.join(' '), { utcOffset: 0, sloppyRanges: true })
    this.#zone = zone
    this.#isEveryHour = text === '@hourly' || /^(\*|0-23)(\/1)?$/.test(fields.at(-4) ?? '')
  }

  /** The first time later than `time` at which it fires, or Infinity. */
  after(time: number): number {
    const { before, after, at } = changeBetween(this.#zone, time - DAY, time + DAY)
    let next = this.#matchAfter(time, before)
    if (at < Infinity) {
      const skipped = Math.max(0, after - before)
      const repeated = this.#isEveryHour ? 0 : Math.max(0, before - after)
      next = Math.min(
        next < at + skipped ? next : Infinity,
        this.#matchAfter(Math.max(time, at + repeated - 1), after),
      )
    }
    // The offsets are known for one day ahead. A later match is looked at again from close by.
    return next > time + DAY && next < Infinity ? this.after(next - DAY) : next
  }

  /** The first match later than `time`, on a clock that always has this offset. */
  #matchAfter(time: number, offset: number): number {
    return (this.#pattern.nextRun(new Date(time + offset))?.getTime() ?? Infinity) - offset
  }
}
