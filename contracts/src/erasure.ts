import { z } from 'zod'
import { Id } from './ids.ts'
import { Owner } from './owners.ts'
import { method } from './rpc.ts'
import { SessionInfo, SessionRef } from './sessions.ts'
import { WorkspaceName } from './workspaces.ts'

/** Erases a session. It takes the uid, so a retry cannot erase a later session with the same id. */
export const EraseSession = method()('session-store', 'erase', SessionRef, 'api')

/** Erases every session that an end user owns. Once it returns, no caller can see them. */
export const EraseOwner = method()(
  'session-store',
  'erase.owner',
  z.object({ tenant: Id, owner: Owner }),
  'api',
)

/** The names of the workspaces in an end user's namespace. */
export const ListOwnedWorkspaces = method<string[]>()(
  'session-store',
  'erase.owned',
  z.object({ tenant: Id, owner: Owner }),
  'api',
)

/** Erases a named workspace with its history. Its objects are deleted afterwards. */
export const EraseWorkspace = method()('session-store', 'erase.workspace', WorkspaceName, 'api')

/** Removes what a provider of `fs`, or a volume, holds for a deleted session. */
export const EraseFiles = {
  api: method()('api', 'erase.files', SessionInfo, 'session-store'),
  'tool-executor': method()('tool-executor', 'erase.files', SessionInfo, 'session-store'),
}

const Family = z.object({ tenant: Id, family: z.uuid() })

/** With `scrub`, erased files are also removed from the packs that they share with others. */
export const Collection = Family.extend({ scrub: z.boolean() })
export type Collection = z.infer<typeof Collection>

/** Deletes the objects that a family of workspaces no longer needs. */
export const CollectObjects = {
  api: method()('api', 'erase.objects', Collection, 'session-store'),
  'tool-executor': method()('tool-executor', 'erase.objects', Collection, 'session-store'),
}

/**
 * The trees and drafts whose objects a collection must keep, as of one moment. It fails with
 * UNAVAILABLE during a backup.
 */
export const GetRoots = method<{ trees: string[]; drafts: string[] }>()(
  'session-store',
  'erase.roots',
  Family,
)
