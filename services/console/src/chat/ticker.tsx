import { type ReactNode, useEffect, useState } from 'react'
import { duration } from '../text/format.ts'

/** The time since `from`, or the time left until `to`, counted each second. */
export function Ticker({ from, to }: { from?: string; to?: string | number }): ReactNode {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [])
  const ms = new Date(to ?? now).getTime() - new Date(from ?? now).getTime()
  const seconds = Math.max(0, Math.round(ms / 1000))
  return <span className="ticker">{seconds === 0 ? '0 s' : duration(1000 * seconds)}</span>
}
