import { z } from 'zod'
import { Id } from './ids.ts'
import { method } from './rpc.ts'
import { SessionRef } from './sessions.ts'
import { Caller } from './store.ts'

export const JSON_LINES = 'application/x-ndjson'

/** The largest export that can be imported. */
export const IMPORT_BYTES = 128 * 1024 * 1024

/** An export is a session's events, a line each, and then its images and spilled outputs as these. */
export const BlobLine = z.object({ blob: z.hash('sha256'), data: z.base64() })
export type BlobLine = z.infer<typeof BlobLine>

export const ImportQuery = z.object({
  id: Id.optional().describe("The new session's id. By default, the one in the export"),
  agent: Id.optional().describe('By default, the one in the export'),
})

/** For a fork, it may also name blobs of its source that the fork does not inherit, and that `GetBlob` does not find. */
export const ListBlobs = method<string[]>()('session-store', 'blobs', SessionRef)

export const ImportSession = method<{ id: string }>()(
  'session-store',
  'import',
  ImportQuery.extend({ caller: Caller, key: z.string(), text: z.string() }),
  'api',
)
