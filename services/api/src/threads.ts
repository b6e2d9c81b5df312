import { hasCode } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import type { Caller } from '@drover/contracts/store'
import type { Thread } from '@drover/plugin/http'
import { derivedId } from '@drover/runtime/agents'
import { ownerMark } from '@drover/runtime/owned-ids'
import type { Sessions } from '@drover/runtime/sessions'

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
    lookUp(ownerMark(caller.owner) + hashed),
    lookUp(Id.safeParse(threadId).data ?? hashed),
  ])
  const own = [prefixed, direct].find(({ session }) => session && session.owner === caller.owner)
  return own ?? (caller.owner === undefined && !direct.session ? direct : prefixed)
}
