import { z } from 'zod'
import { DroverError, parseOrThrow } from './errors.ts'
import { CORE_EVENTS, type EventDraft, EventTypeName, isCoreEvent } from './events.ts'

const compiled = new Map<string, z.ZodType>()

function schemaOf(type: keyof typeof CORE_EVENTS): z.ZodType {
  let schema = compiled.get(type)
  if (!schema) {
    schema = z.compile(CORE_EVENTS[type] as z.ZodType)
    compiled.set(type, schema)
  }
  return schema
}

/**
 * Parses each core event with its schema, and returns the parsed events. Throws INVALID_EVENT. The
 * data of a plugin's own event type is not checked here: the service that declares it does that.
 */
export function validateEvents(drafts: readonly EventDraft[]): EventDraft[] {
  return drafts.map(({ type, data }) => {
    if (isCoreEvent(type)) {
      const parsed = parseOrThrow<unknown>(schemaOf(type), data, 'INVALID_EVENT', type)
      return { type, data: parsed } as EventDraft
    }
    parseOrThrow(EventTypeName, type, 'INVALID_EVENT', 'event type')
    if (data === undefined) throw new DroverError('INVALID_EVENT', `${type}: an event needs data`)
    return { type, data } as EventDraft
  })
}
