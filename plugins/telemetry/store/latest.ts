import type { EventType, SessionEvent } from '@drover/contracts/events'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Persistence } from '@drover/plugin/persistence'

/** The session's newest event of a type, up to a seq. */
export async function latest<Type extends EventType>(
  persistence: Persistence,
  session: SessionInfo,
  type: Type,
  until?: number,
): Promise<SessionEvent<Type> | undefined> {
  return JSON.parse(
    (await persistence.read(session, { until, types: [type], limit: 1, newestFirst: true })).json,
  )[0]
}
