import { z } from 'zod'
import { DroverError, type ErrorCode } from './error-codes.ts'

export { DroverError, ERROR_STATUS, type ErrorCode, hasCode } from './error-codes.ts'

/** An error as it is logged or sent. */
export const ErrorInfo = z.object({ code: z.string(), message: z.string() })
export type ErrorInfo = z.infer<typeof ErrorInfo>

/** The message of any thrown value. */
export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message)
    return error.errors.map(messageOf).join('; ')
  return error instanceof Error ? error.message : String(error)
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
