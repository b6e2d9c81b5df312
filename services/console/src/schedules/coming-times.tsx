import type { ReactNode } from 'react'
import { Time } from '../ui/time.tsx'
import { fullTime } from './timing.ts'

const WEEK = 7 * 86_400_000

export function ComingTimes({
  times,
  zone,
}: {
  times: readonly string[]
  zone?: string
}): ReactNode {
  return (
    <ol className="coming-times">
      {times.map((time) => (
        <li key={time} className="row">
          <span className="grow">{fullTime(time, zone)}</span>
          {Date.parse(time) < Date.now() + WEEK && (
            <span className="muted">
              <Time at={time} />
            </span>
          )}
        </li>
      ))}
    </ol>
  )
}
