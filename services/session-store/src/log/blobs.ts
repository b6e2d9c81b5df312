import { hash } from 'node:crypto'
import type { Part } from '@drover/contracts/content'
import type { EventDraft } from '@drover/contracts/events'
import type { SessionRef } from '@drover/contracts/sessions'
import type { Persistence } from '@drover/plugin/store'

/** Stores a blob of the session, and returns its name. */
export async function storeBlob(
  persistence: Persistence,
  session: SessionRef,
  bytes: Uint8Array,
): Promise<string> {
  const name = hash('sha256', bytes)
  await persistence.putBlob(session, name, bytes)
  return name
}

/**
 * Moves inline images to blobs, and changes the events in place. Returns undefined if there are
 * none, so that a usual append creates no promise.
 */
export function detachImages(
  persistence: Persistence,
  session: SessionRef,
  events: readonly EventDraft[],
): Promise<unknown> | undefined {
  const moves: Promise<void>[] = []
  const move = async (part: Part): Promise<void> => {
    if (part.type !== 'image' || !part.data) return
    part.blob = await storeBlob(persistence, session, Buffer.from(part.data, 'base64'))
    part.data = undefined
  }
  for (const event of events) {
    const hasContent =
      event.type === 'inbox/added' || event.type === 'user/message' || event.type === 'tool/result'
    if (hasContent && typeof event.data.content !== 'string')
      moves.push(...event.data.content.map(move))
  }
  return moves.length > 0 ? Promise.all(moves) : undefined
}
