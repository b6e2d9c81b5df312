import { ApiError, Drover } from '@drover/client'
import { token } from './credential.ts'

const options = { url: location.origin, key: token }

/** For writes and streams. It retries with the same idempotency key until Drover answers. */
export const drover = new Drover({ ...options, retryMs: Infinity })

/** For queries. It fails at once, so that the query can show why while it retries. */
export const reader = new Drover({ ...options, retryMs: 0 })

export function isTransient(error: unknown): boolean {
  return error instanceof ApiError && [0, 429, 502, 503, 504].includes(error.status)
}
