import { LRUCache } from 'lru-cache'
import type { Logger } from 'pino'

export type Warn = (message: string, fields?: Record<string, string>) => void

const REPEAT_MS = 10_000

/** Logs each distinct warning once in ten seconds, as callers retry several times a second. */
export function throttledWarnings(log: Logger): Warn {
  const recent = new LRUCache<string, true>({ max: 1000, ttl: REPEAT_MS })
  return (message, fields = {}) => {
    const key = JSON.stringify([message, fields])
    if (recent.has(key)) return
    recent.set(key, true)
    log.warn(fields, message)
  }
}
