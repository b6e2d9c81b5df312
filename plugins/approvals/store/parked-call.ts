/** Approvals, questions and plugins' waits are all parked calls. This file finds one by its id. */
import { APPROVAL, callKey, type ParkedCall, parseCallKey } from '@drover/contracts/approvals'
import { DroverError } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import { canSee } from '@drover/contracts/owners'
import type { SessionRef } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import { type Persistence, readEvents, type SessionRecord } from '@drover/plugin/store'

/** The types of the events that park a call. A call has at most one event of each. */
type ParkingType = 'approval/asked' | 'tool/parked'

type ParkingEvent = {
  [Type in ParkingType]: Pick<SessionEvent<Type>, 'type' | 'time' | 'data'>
}[ParkingType]

interface Found<Type extends ParkingType> {
  record: SessionRecord
  callId: string
  /** The event that parked the call, even if the call has since resumed. */
  event?: SessionEvent<Type>
}

/**
 * Finds a call's session, and the event of this type that parked the call. Returns an empty object
 * if the id is not from a session that the caller may see.
 */
export async function findCall<Type extends ParkingType>(
  persistence: Persistence,
  caller: Caller,
  id: string,
  type: Type,
): Promise<Partial<Found<Type>>> {
  const { uid, callId } = parseCallKey(id) ?? {}
  const record = uid ? await persistence.load(uid) : undefined
  if (record?.info.tenant !== caller.tenant || !canSee(caller, record.info)) return {}
  const after = record.ledger.calls.find((call) => call.id === callId)?.seq
  const events = readEvents<ParkingType>(persistence, record.info, { after, types: [type] })
  for await (const event of events)
    if (event.data.callId === callId) return { record, callId, event: event as SessionEvent<Type> }
  return { record, callId }
}

/** Describes a parked call, given the event that parked it. */
export function parkedCallOf(
  session: Pick<SessionRef, 'id' | 'uid'>,
  { type, time, data }: ParkingEvent,
): ParkedCall {
  return {
    id: callKey(session, data.callId),
    session: session.id,
    callId: data.callId,
    askedAt: time,
    kind: type === 'tool/parked' ? data.kind : APPROVAL,
    detail: type === 'tool/parked' ? data.detail : data,
  }
}

/** The error for an answer to a call that was cancelled. */
export function callCancelled(session: SessionRef, callId: string): DroverError {
  return new DroverError(
    'CONFLICT',
    `the call ${callId} of the session "${session.id}" was cancelled, so it cannot be answered`,
  )
}
