/** The offsets of time zones, from the rules that Node.js ships. All times are in milliseconds. */

/** Building a format takes far longer than using one. There are a few thousand valid names. */
const formats = new Map<string, Intl.DateTimeFormat>()

/** How far the zone's clocks are ahead of UTC at this time. Throws a RangeError for an unknown zone. */
export function offsetAt(zone: string, time: number): number {
  const name = zone.toLowerCase()
  const format =
    formats.get(name) ??
    new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' })
  formats.set(name, format)
  const [, sign, hours = 0, minutes = 0] = /GMT(\D)(\d\d):(\d\d)/.exec(format.format(time)) ?? []
  return (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * 60_000
}

/** The offsets at two times, and the first moment of the second one: Infinity if they are equal. */
export function changeBetween(
  zone: string,
  from: number,
  to: number,
): { before: number; after: number; at: number } {
  const [before, after] = [offsetAt(zone, from), offsetAt(zone, to)]
  if (before === after) return { before, after, at: Infinity }
  let [early, late] = [from, to]
  while (late - early > 1) {
    const middle = Math.floor((early + late) / 2)
    if (offsetAt(zone, middle) === before) early = middle
    else late = middle
  }
  return { before, after, at: late }
}
