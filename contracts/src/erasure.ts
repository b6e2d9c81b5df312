import { z } from 'zod'
import { Id } from './ids.ts'
import { Owner } from './owners.ts'
import { method } from './rpc.ts'
import { SessionInfo, SessionRef } from './sessions.ts'

/** It names the internal id, so that a repeat cannot reach a later session of the same name. */
export const EraseSession = method()('session-store', 'erase', SessionRef, 'api')

/** Erases every session that an end user owns. They are gone for all callers when it answers. */
export const EraseOwner = method()(
  'session-store',
  'erase.owner',
  z.object({ tenant: Id, owner: Owner }),
  'api',
)

/** Removes a deleted session's own workspace and snapshots. Either service has the volume. */
export const EraseFiles = {
  api: method()('api', 'erase.files', SessionInfo, 'session-store'),
  'tool-executor': method()('tool-executor', 'erase.files', SessionInfo, 'session-store'),
}
