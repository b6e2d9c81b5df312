import type { EventData } from '@drover/contracts/events'
import type { Journal, Written } from '../log/journal.ts'

/** The store's own answer to a parked call. It changes nothing if the call waits no longer. */
export function answerCall(journal: Journal, uid: string, data: EventData<'tool/answered'>): Promise<Written> {
  const type = 'tool/answered'
  return journal.write(uid, { operation: { kind: 'answer', event: { type, data } }, key: `${type}:${data.callId}` })
}
