import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { comingTimes, firstTime, problemOf, timeAfter } from './timing.ts'

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000]
const QUARTER = 15 * MINUTE

function times(cron: string, timezone: string, from: string, count: number): string[] {
  const [timing, now] = [{ cron, timezone }, Date.parse(from)]
  return comingTimes(timing, firstTime(timing, now), now, count).map((time) =>
    new Date(time).toISOString().slice(5, 16),
  )
}

/** Days on which clocks change: by an hour or half of one, at night or at midnight. */
const CHANGES = Object.entries({
  'America/New_York': ['2027-03-14', '2027-11-07'],
  'Europe/Berlin': ['2027-03-28', '2027-10-31'],
  'Australia/Lord_Howe': ['2027-04-04', '2027-10-03'],
  'Pacific/Chatham': ['2027-04-04', '2027-09-26'],
  'America/Santiago': ['2024-04-07', '2024-09-08'],
  'America/Nuuk': ['2024-03-31', '2024-10-27'],
  'Antarctica/Troll': ['2027-03-28', '2027-10-31'],
}).flatMap(([zone, days]) => days.map((day) => ({ zone, day })))

test.each(CHANGES)('each local time fires once in $zone around $day', ({ zone, day }) => {
  // The oracle reads the zone's clock every quarter of an hour.
  const format = new Intl.DateTimeFormat('sv', {
    timeZone: zone,
    dateStyle: 'short',
    timeStyle: 'short',
  })
  const start = Date.parse(day) - 2 * DAY
  const clock = Array.from({ length: (4 * DAY) / QUARTER }, (_, index) => {
    const time = start + index * QUARTER
    return { time, local: Date.parse(`${format.format(time).replace(' ', 'T')}Z`) }
  })
  const [first, last] = [clock[0]!, clock.at(-1)!]
  expect(last.local - first.local).not.toBe(last.time - first.time)

  const some = (values: number[]) => fc.subarray(values, { minLength: 1 })
  const hours = fc.option(some([0, 1, 2, 3, 4, 12, 22, 23]), { nil: undefined })
  fc.assert(
    fc.property(some([0, 15, 30, 45]), hours, fc.nat(3 * DAY), (minutes, hours, offset) => {
      const expected = new Set<number>()
      for (let local = first.local; local <= last.local; local += QUARTER) {
        if (!minutes.includes((local % HOUR) / MINUTE)) continue
        if (hours && !hours.includes(Math.floor((local % DAY) / HOUR))) continue
        const shown = clock.filter((reading) => reading.local === local).map(({ time }) => time)
        if (shown.length === 0) shown.push(first.time + local - first.local)
        for (const time of hours ? shown.slice(0, 1) : shown) expected.add(time)
      }
      const timing = { cron: `${minutes} ${hours ?? '*'} * * *`, timezone: zone }
      const now = start + offset
      const fired: number[] = []
      for (
        let due = firstTime(timing, now)!;
        due <= last.time;
        due = timeAfter(timing, due, due + 7)!
      )
        fired.push(due)
      expect(fired).toEqual([...expected].filter((time) => time > now).sort((a, b) => a - b))
    }),
    { seed: 1, numRuns: 20 },
  )
})

test('a skipped or repeated time that is months away fires once', () => {
  const from = '2027-01-01T00:00Z'
  expect(times('30 2 14 3 *', 'America/New_York', from, 2)).toEqual(['03-14T07:30', '03-14T06:30'])
  expect(times('30 1 7 11 *', 'America/New_York', from, 2)).toEqual(['11-07T05:30', '11-07T06:30'])
})

test('after an outage an interval fires next on its own beat', () => {
  const due = Date.parse('2027-01-01T00:00Z')
  expect(timeAfter({ everySeconds: 60 }, due, due + 10.5 * MINUTE)).toBe(due + 11 * MINUTE)
  expect(timeAfter({ everySeconds: 60 }, due, due - 5)).toBe(due + MINUTE)
})

test.each([
  ['0 9 * * SUN', '01-10T09:00'],
  ['0 9 * * 7', '01-10T09:00'],
  ['0  9\t* * Wednesday-friday', '01-06T09:00'],
  ['0 9 1 February,mar *', '02-01T09:00'],
  ['5/20 * * * ?', '01-04T12:05'],
  ['@Daily', '01-05T00:00'],
])('%s is understood', (cron, first) => {
  expect(times(cron, 'utc', '2027-01-04T12:00Z', 1)).toEqual([first])
})

test.each([
  [{ cron: '0 0 30 2 *' }, 'never fires'],
  [{ cron: '61 * * * *' }, 'minute: 61'],
  [{ cron: '* * *' }, 'five fields'],
  [{ cron: '2030-01-01T00:00:00' }, 'five fields'],
  [{ cron: '@daily', timezone: 'Mars/Olympus' }, '"Mars/Olympus" is unknown'],
  [{ everySeconds: 5, timezone: 'UTC' }, 'only to `cron`'],
  [{ everySeconds: 5, cron: '@daily' }, 'exactly one'],
  [{}, 'exactly one'],
])('%j is refused', (timing, why) => {
  expect(problemOf(timing)).toContain(why)
})
