import { z } from 'zod'
import { Id } from './ids.ts'
import { Owner } from './owners.ts'
import { method } from './rpc.ts'
import { SessionInfo, SessionRef } from './sessions.ts'

/** Erases a session. It takes the uid, so a retry cannot erase a later session with the same id. */
export const EraseSession = method()('session-store', 'erase', SessionRef, 'api')

/** Erases every session that an end user owns. Once it returns, no caller can see them. */
export const EraseOwner = method()(
  'session-store',
  'erase.owner',
  z.object({ tenant: Id, owner: Owner }),
  'api',
)

/** Removes a deleted session's own workspace and snapshots. Both services mount that volume. */
export const EraseFiles = {
  api: method()('api', 'erase.files', SessionInfo, 'session-store'),
  'tool-executor': method()('tool-executor', 'erase.files', SessionInfo, 'session-store'),
}
