import { hash } from 'node:crypto'
import type { Part } from '@drover/contracts/content'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { CORE_EVENTS, type EventDraft, EventTypeName, isCoreEvent } from '@drover/contracts/events'
import type { SessionRef } from '@drover/contracts/sessions'
import type { Persistence } from '@drover/plugin/persistence'
import { z } from 'zod'

const compiled = new Map<string, z.ZodType>()

function schemaOf(type: keyof typeof CORE_EVENTS): z.ZodType {
  const schema = compiled.get(type) ?? z.compile(CORE_EVENTS[type] as z.ZodType)
  compiled.set(type, schema)
  return schema
}

/** Returns the events as their readers' schemas see them. A plugin's own type was checked by the service that declared it. */
export function validate(drafts: readonly EventDraft[]): EventDraft[] {
  return drafts.map(({ type, data }) => {
    if (isCoreEvent(type))
      return {
        type,
        data: parseOrThrow<unknown>(schemaOf(type), data, 'INVALID_EVENT', type),
      } as EventDraft
    parseOrThrow(EventTypeName, type, 'INVALID_EVENT', 'event type')
    if (data === undefined) throw new DroverError('INVALID_EVENT', `${type}: an event needs data`)
    return { type, data } as EventDraft
  })
}

export async function storeBlob(
  persistence: Persistence,
  session: SessionRef,
  base64: string,
): Promise<string> {
  const bytes = Buffer.from(base64, 'base64')
  const name = hash('sha256', bytes)
  await persistence.putBlob(session, name, bytes)
  return name
}

/** Moves inline images to blobs, in place. Undefined if there are none, so that the usual append awaits nothing. */
export function detachImages(
  persistence: Persistence,
  session: SessionRef,
  events: readonly EventDraft[],
): Promise<unknown> | undefined {
  const moves: Promise<void>[] = []
  const move = async (part: Part): Promise<void> => {
    if (part.type !== 'image' || !part.data) return
    part.blob = await storeBlob(persistence, session, part.data)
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
