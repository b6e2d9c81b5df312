import { z } from 'zod'
import { Id } from './ids.ts'
import { method } from './rpc.ts'

/**
 * Names a delivery that has no id of its own. The same `digest` gets the same name for `seconds`
 * from its first arrival, and a new name after that.
 */
export const NameDelivery = method<string>()(
  'session-store',
  'triggers.name-delivery',
  z.object({ digest: Id, seconds: z.number() }),
  'api',
)
