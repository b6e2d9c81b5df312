import { z } from 'zod'
import { IdParams } from './http.ts'
import { Id, Seq } from './ids.ts'
import { method } from './rpc.ts'
import { SessionRef } from './sessions.ts'

export const FileEntry = z.object({
  path: z.string().describe("From the workspace's root"),
  type: z.enum(['file', 'directory', 'symlink', 'other']),
  size: z.int().describe('Bytes; 0 for anything but a file'),
})
export type FileEntry = z.infer<typeof FileEntry>

export const FileParams = IdParams.extend({
  '*': z.string().describe("The file's path in the workspace"),
})

export const FileQuery = z.object({
  path: z.string().default('.').describe('The folder to list'),
  after: z.string().optional().describe('The `next` of the page before'),
  limit: z.coerce.number().int().min(1).max(1000).default(1000),
})

export const FilePage = z.object({ items: z.array(FileEntry), next: z.string().nullable() })

export const TurnParams = IdParams.extend({ turn: z.coerce.number().int().positive() })
export const TurnDiff = z.object({
  patch: z.string().describe("In git's format; empty if the turn changed nothing"),
})

export const ForkRequest = z.strictObject({
  at: Seq.min(1).optional().describe('A seq between turns. By default, the latest one'),
})
export type ForkRequest = z.infer<typeof ForkRequest>
export const Forked = z.object({ id: Id })

/** The store removes the files of a fork that is not made, or whose lease is not renewed, within this time. */
export const FORK_LEASE_MS = 5000

const ForkPair = z.object({ source: SessionRef, fork: SessionRef })

/** Chooses the seq to fork at, gives the number of the turn before it, and starts the lease on the fork's files. */
export const BeginFork = method<{ at: number; turn: number }>()(
  'session-store',
  'fork.begin',
  ForkPair.extend(ForkRequest.shape),
)

export const RenewFork = method()('session-store', 'fork.renew', SessionRef)

/** The sender has filled the workspace of `fork.uid`. A repeat answers with the fork that was made first. */
export const ForkSession = method<SessionRef>()(
  'session-store',
  'fork',
  ForkPair.extend({ at: Seq, key: z.string().min(1).max(512), request: ForkRequest }),
)
