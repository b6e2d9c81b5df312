import { z } from 'zod'
import { Id } from './ids.ts'
import { method } from './rpc.ts'

/**
 * Republishes the log of each matching session. It returns once the stream has stored the events.
 */
export const ReplayEvents = method<{ sessions: number }>()(
  'session-store',
  'replay',
  z.object({ tenant: Id.optional(), session: Id.optional(), since: z.iso.datetime().optional() }),
)
