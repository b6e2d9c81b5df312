import type { ReactNode } from 'react'
import { Store, useStore } from './store.ts'

const MINUTE = 60_000
const DAY = 1440 * MINUTE

const clock = new Store(0)
setInterval(() => clock.set(Date.now()), MINUTE / 2)

const exact = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' })
const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

function relative(time: number): string {
  const distance = Math.abs(time - Date.now())
  if (distance < MINUTE) return 'now'
  if (distance >= 7 * DAY) return day.format(time)
  const [size, unit] =
    distance < 60 * MINUTE ? [MINUTE, 'min'] : distance < DAY ? [60 * MINUTE, 'h'] : [DAY, 'd']
  const span = `${Math.floor(distance / size)} ${unit}`
  return time < Date.now() ? `${span} ago` : `in ${span}`
}

/** A time such as "5 min ago" or "in 2 h", which keeps up with the clock. */
export function Time({ at }: { at: string }): ReactNode {
  useStore(clock)
  const time = Date.parse(at)
  return (
    <time dateTime={at} title={exact.format(time)}>
      {relative(time)}
    </time>
  )
}
