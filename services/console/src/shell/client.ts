import { ApiError, type ClientOptions, Drover } from '@drover/client'
import { signOut, token } from '../sign-in/credential.ts'

/** The token for a request. If there can be none any more, it signs the person out. */
export function bearer(): Promise<string> {
  return token().catch((error: ApiError) => {
    if (error.status === 401) void signOut(error)
    throw error
  })
}

const options: ClientOptions = {
  url: location.origin,
  key: bearer,
  async fetch(url, request) {
    const response = await fetch(url, request)
    if (response.status === 401) void signOut(new Error((await response.clone().json()).detail))
    return response
  },
}

/** For writes and streams. It retries with the same idempotency key until Drover answers. */
export const drover = new Drover({ ...options, retryMs: Infinity })

/** For queries. It fails at once, so that the query can show why while it retries. */
export const reader = new Drover({ ...options, retryMs: 0 })

export function isTransient(error: unknown): boolean {
  return error instanceof ApiError && [0, 429, 502, 503, 504].includes(error.status)
}
