import type { ParkedAnswer } from '@drover/contracts/approvals'
import { DroverError } from '@drover/contracts/errors'
import type { EventData } from '@drover/contracts/events'
import { LIMITS } from '@drover/contracts/limits'
import type { Receipt } from '@drover/plugin/persistence'
import type { Journal, Written } from '@drover/session-store/log/journal'

export type Answer = EventData<'tool/answered'> & ParkedAnswer

/** Answers a parked call. It changes nothing if the call waits no longer. */
export async function answerCall(
  journal: Journal,
  uid: string,
  { output, error, ...data }: Answer,
  receipts?: Receipt[],
): Promise<Written> {
  const type = 'tool/answered'
  const answer = JSON.stringify({ output, error })
  if (answer.length > LIMITS.eventBytes)
    throw new DroverError('TOO_LARGE', `an answer may have ${LIMITS.eventBytes} bytes at most`)
  return journal.write(uid, {
    operation: { kind: 'answer', event: { type, data }, answer },
    key: `${type}:${data.callId}`,
    receipts,
  })
}
