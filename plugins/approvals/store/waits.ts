import { APPROVAL, callKey, type ParkedCall, parseCallKey } from '@drover/contracts/approvals'
import { DroverError } from '@drover/contracts/errors'
import type { EventData, EventDraft, EventType, SessionEvent } from '@drover/contracts/events'
import { canSee } from '@drover/contracts/owners'
import type { SessionRef } from '@drover/contracts/sessions'
import type { Caller, EventPage } from '@drover/contracts/store'
import type { Persistence, SessionRecord } from '@drover/plugin/persistence'
import type { Journal } from '@drover/session-store/log/journal'

type Question = 'approval/asked' | 'tool/parked'

export function cancelled(session: SessionRef, callId: string): DroverError {
  return new DroverError(
    'CONFLICT',
    `the call ${callId} of the session "${session.id}" was cancelled, and waits no longer`,
  )
}

export function parkedCallOf(
  session: Pick<SessionRef, 'id' | 'uid'>,
  {
    type,
    time,
    data,
  }:
    | Pick<SessionEvent<'approval/asked'>, 'type' | 'time' | 'data'>
    | Pick<SessionEvent<'tool/parked'>, 'type' | 'time' | 'data'>,
): ParkedCall {
  const awaited =
    type === 'tool/parked'
      ? { kind: data.kind, detail: data.detail }
      : { kind: APPROVAL, detail: data }
  return {
    id: callKey(session, data.callId),
    session: session.id,
    callId: data.callId,
    askedAt: time,
    ...awaited,
  }
}

/** What calls wait for, or once did. A call is asked about at most once, and parks at most once. */
export class Waits {
  readonly #persistence: Persistence
  readonly #journal: Journal

  constructor(persistence: Persistence, journal: Journal) {
    this.#persistence = persistence
    this.#journal = journal
  }

  /** Undefined unless the id is of a session that the caller may see. `asked` is undefined if that call never waited so. */
  async find<Type extends Question>(
    caller: Caller,
    id: string,
    type: Type,
  ): Promise<{ record: SessionRecord; callId: string; asked?: SessionEvent<Type> } | undefined> {
    const { uid, callId } = parseCallKey(id) ?? {}
    const record = uid ? await this.#persistence.load(uid) : undefined
    if (!callId || record?.info.tenant !== caller.tenant || !canSee(caller, record.info))
      return undefined
    const after = record.ledger.calls.find((call) => call.id === callId)?.seq
    for await (const event of this.events<Question>(record.info, type, after)) {
      if (event.data.callId === callId)
        return { record, callId, asked: event as SessionEvent<Type> }
    }
    return { record, callId }
  }

  /** Commits the decision, unless the call has one already. Returns the one that stands. */
  async settle(
    session: SessionRef,
    event: EventDraft<'approval/decided'>,
  ): Promise<EventData<'approval/decided'>> {
    const { type, data } = event
    const written = await this.#journal.write(session.uid, {
      operation: { kind: 'answer', event },
      key: `${type}:${data.callId}`,
    })
    if (written.status === 'committed') return data
    if (written.status === 'repeated') {
      for await (const first of this.events(session, type, written.seq - 1, written.seq))
        return first.data
    }
    throw cancelled(session, data.callId)
  }

  async *events<Type extends EventType>(
    session: SessionRef,
    type: Type,
    from = 0,
    until?: number,
  ): AsyncGenerator<SessionEvent<Type>> {
    for (let after: number | null = from; after !== null; ) {
      const page: EventPage = await this.#persistence.read(session, { after, until, types: [type] })
      yield* JSON.parse(page.json) as SessionEvent<Type>[]
      after = page.next
    }
  }
}
