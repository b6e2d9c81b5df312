/** The part of `errors.ts` that needs no zod, so that a short command need not load it. */

/** Every error code that a caller can receive, with its HTTP status. */
export const ERROR_STATUS = {
  INVALID_REQUEST: 400,
  INVALID_EVENT: 400,
  INVALID_CONFIG: 400,
  UNSUPPORTED_PARAMETER: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  AGENT_NOT_FOUND: 404,
  SESSION_NOT_FOUND: 404,
  RUN_NOT_FOUND: 404,
  APPROVAL_NOT_FOUND: 404,
  FILE_NOT_FOUND: 404,
  CONFLICT: 409,
  SESSION_EXISTS: 409,
  SESSION_BUSY: 409,
  ALREADY_DECIDED: 409,
  IDEMPOTENCY_CONFLICT: 409,
  TOO_LARGE: 413,
  UNSUPPORTED_MEDIA_TYPE: 415,
  QUOTA_EXCEEDED: 429,
  OVERLOADED: 429,
  INTERNAL: 500,
  /** A retry is safe, and may succeed. */
  UNAVAILABLE: 503,
} as const

/** The stable code of an error. */
export type ErrorCode = keyof typeof ERROR_STATUS

/**
 * An error with a stable code. The code sets the HTTP status, and survives a call between services.
 */
export class DroverError extends Error {
  readonly code: ErrorCode
  /** How long to wait before trying again, if that is known. It stays within one process. */
  readonly retryAfterMs: number | undefined

  constructor(
    code: ErrorCode,
    message: string,
    options?: ErrorOptions & { retryAfterMs?: number },
  ) {
    super(message, options)
    this.name = 'DroverError'
    this.code = code
    this.retryAfterMs = options?.retryAfterMs
  }
}

/** Whether `error` is a `DroverError` with this code. */
export function hasCode(error: unknown, code: ErrorCode): error is DroverError {
  return error instanceof DroverError && error.code === code
}
