import { hasCode } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import { derivedId } from '@drover/runtime/agents'
import { ownerMark } from '@drover/runtime/owned-ids'
import type { Sessions } from '@drover/runtime/sessions'

/** Undefined if the caller can see no session with that id. */
export function findSession(
  sessions: Sessions,
  caller: Caller,
  id: string,
): Promise<SessionInfo | undefined> {
  return sessions
    .get({ tenant: caller.tenant, id }, caller)
    .catch((error: unknown) =>
      hasCode(error, 'SESSION_NOT_FOUND') ? undefined : Promise.reject(error),
    )
}

/**
 * The id of the session behind a protocol's thread. Clients choose thread ids, so each end user's are its own, and so are the tenant's.
 * A thread id that is the id of one of the caller's own sessions continues that session.
 */
export async function sessionOfThread(
  sessions: Sessions,
  caller: Caller,
  thread: string,
): Promise<string> {
  const direct = Id.safeParse(thread).data ?? derivedId(`thread ${thread}`)
  const derived = ownerMark(caller.owner) + derivedId(`thread ${thread}`)
  const found = await Promise.all([derived, direct].map((id) => findSession(sessions, caller, id)))
  const own = found.find((session) => session && session.owner === caller.owner)
  return own?.id ?? (caller.owner === undefined && !found[1] ? direct : derived)
}
