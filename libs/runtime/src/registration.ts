/**
 * Validates what plugins register. A plugin may not have been type-checked, and its mistake would
 * otherwise appear only during a turn.
 */
import { parseOrThrow } from '@drover/contracts/errors'
import { z } from 'zod'

export const AFunction = z.custom((value) => typeof value === 'function', 'must be a function')

export const ASchema = z.custom(
  (value) => typeof Object(value).safeParse === 'function',
  'must be a zod schema',
)

/**
 * Throws INVALID_CONFIG. The message names the value, as in `the tool "weather"`, and each invalid
 * field.
 */
export function checkRegistration(
  shape: z.ZodType,
  value: unknown,
  kind: string,
  name?: string,
): void {
  parseOrThrow(
    shape,
    value,
    'INVALID_CONFIG',
    name === undefined ? `a ${kind}` : `the ${kind} "${name}"`,
  )
}
