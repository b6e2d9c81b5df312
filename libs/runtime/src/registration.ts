/** Checks of what plugins register. Their authors may have no type checker, and a fault would otherwise show only in a turn. */
import { parseOrThrow } from '@drover/contracts/errors'
import { z } from 'zod'

export const AFunction = z.custom((value) => typeof value === 'function', 'must be a function')

export const ASchema = z.custom(
  (value) => typeof Object(value).safeParse === 'function',
  'must be a zod schema',
)

/** Throws INVALID_CONFIG, naming the thing, such as `the tool "weather"`, and each field at fault. */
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
