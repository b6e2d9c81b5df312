import { z } from 'zod'
import { Id } from './ids.ts'
import { method } from './rpc.ts'

/** Publishes the whole log of each matching session again. The answer comes once the stream has them. */
export const ReplayEvents = method<{ sessions: number }>()(
  'session-store',
  'replay',
  z.object({ tenant: Id.optional(), session: Id.optional(), since: z.iso.datetime().optional() }),
)
