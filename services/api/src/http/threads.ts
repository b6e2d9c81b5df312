import { hasCode } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import type { Caller } from '@drover/contracts/store'
import { derivedId, ownerPrefix, type Sessions } from '@drover/plugin'
import type { Thread } from '@drover/plugin/http'

/** Implements `Http.findThread`. */
export async function findThread(
  sessions: Sessions,
  caller: Caller,
  threadId: string,
): Promise<Thread> {
  const lookUp = async (id: string): Promise<Thread> => ({
    id,
    session: await sessions
      .get({ tenant: caller.tenant, id }, caller)
      .catch((error: unknown) =>
        hasCode(error, 'SESSION_NOT_FOUND') ? undefined : Promise.reject(error),
      ),
  })
  const hashed = derivedId(`thread ${threadId}`)
  const [prefixed, direct] = await Promise.all([
    lookUp(ownerPrefix(caller.owner) + hashed),
    lookUp(Id.safeParse(threadId).data ?? hashed),
  ])
  const own = [prefixed, direct].find(({ session }) => session && session.owner === caller.owner)
  // A new thread of the tenant's own gets the plain id, unless an end user's session has it.
  return own ?? (caller.owner === undefined && !direct.session ? direct : prefixed)
}
