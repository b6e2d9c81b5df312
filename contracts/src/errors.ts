import { z } from 'zod'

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

/** An error as it is logged or sent. */
export const ErrorInfo = z.object({ code: z.string(), message: z.string() })
export type ErrorInfo = z.infer<typeof ErrorInfo>

/** The message of any thrown value. */
export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message)
    return error.errors.map(messageOf).join('; ')
  return error instanceof Error ? error.message : String(error)
}

/** Whether `error` is a `DroverError` with this code. */
export function hasCode(error: unknown, code: ErrorCode): error is DroverError {
  return error instanceof DroverError && error.code === code
}

/** The milliseconds that an error asks to wait before another try, or 0. */
export function retryAfterOf(error: unknown): number {
  return (error instanceof DroverError && error.retryAfterMs) || 0
}

/** Describes every invalid field, in one line. */
export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 10)
    .map(({ path, message }) => (path.length ? `${z.core.toDotPath(path)}: ${message}` : message))
    .join('; ')
}

/** Parses a value, or throws a `DroverError` whose message starts with `what`. */
export function parseOrThrow<T>(
  schema: z.ZodType<T>,
  value: unknown,
  code: ErrorCode,
  what: string,
): T {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  throw new DroverError(code, `${what}: ${describeIssues(result.error)}`)
}
