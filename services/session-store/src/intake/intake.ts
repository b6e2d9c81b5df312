import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { type Actor, actorOf } from '@drover/contracts/actor'
import { DroverError } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import { DEFAULT_AGENT } from '@drover/contracts/ids'
import { IsLegacyKey, LeaveLegacyWorkspaces, ListLegacyWorkspaces } from '@drover/contracts/legacy'
import { canSee } from '@drover/contracts/owners'
import type { SessionRequest } from '@drover/contracts/runs'
import type { SessionInfo, SessionOrigin } from '@drover/contracts/sessions'
import {
  type Accepted,
  type Caller,
  Cancel,
  CreateSession,
  SendMessage,
} from '@drover/contracts/store'
import type { Receipt, SessionRecord } from '@drover/plugin/persistence'
import { requireAgent } from '@drover/runtime/access'
import { derivedId } from '@drover/runtime/agents'
import { refuseForeignId } from '@drover/runtime/owned-ids'
import { serve } from '@drover/runtime/serve'
import { v7 as timeOrderedId } from 'uuid'
import type { WriteRequest, Written } from '../log/journal.ts'
import { stateOf } from '../log/ledger.ts'
import { noSuchSession } from '../log/methods.ts'
import { detachImages, validate } from '../log/validate.ts'
import { adoption } from '../work/lanes.ts'
import { NamedWorkspaces } from './named-workspaces.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    intake: Intake
  }
}

/** Something that a caller asks to have written to a session. */
export interface Submission {
  /** It can write only to a session that it may see. */
  caller: Caller
  /** The session's id. */
  id: string
  /** `must`: the session must be new. `likely` and `maybe`: it is made if it is new. By default it must exist. */
  create?: { when: 'must' | 'likely' | 'maybe'; origin: SessionOrigin }
  /** Called with a session that exists already. It throws if the request does not fit it. */
  check?(session: SessionInfo): void
  events: EventDraft[]
  /** Any one that is known makes the submission a repeat. */
  receipts: Receipt[]
}

export interface Submitted {
  session: SessionInfo
  /** Of the last event. */
  seq: number
  repeated: boolean
}

/** Keys are hashed, since they are callers' text. The fingerprint is of what was asked, whatever the order of its keys. */
export function receipt(key: string, request: unknown): Receipt {
  const sorted = (_: string, value: unknown): unknown =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value
  return { key: derivedId(key), fingerprint: derivedId(JSON.stringify(request, sorted)) }
}

/** The fields that a caller's `inbox/added` starts with: a new id, and who sent it. */
export function sentBy(caller: Caller): Actor & { id: string; traceparent?: string } {
  return { id: randomUUID(), ...actorOf(caller), traceparent: caller.traceparent }
}

/** Where callers' requests enter the log, whichever protocol brought them. Accepted means committed. */
export class Intake {
  readonly #ctx: Pick<Context, 'bus' | 'persistence' | 'journal' | 'admission' | 'roster' | 'host'>
  readonly #workspaces: NamedWorkspaces

  constructor(
    { bus, persistence, journal, admission, roster, host }: Context,
    workspaces: NamedWorkspaces,
  ) {
    this.#ctx = { bus, persistence, journal, admission, roster, host }
    this.#workspaces = workspaces
  }

  /** The origin of a session that the caller creates. */
  async originOf(
    { tenant, owner }: Caller,
    request: SessionRequest,
    directory?: string,
  ): Promise<SessionOrigin> {
    const { agent = DEFAULT_AGENT, workspace: name, metadata } = request
    if (directory) return { agent, owner, metadata, workspace: { kind: 'host', path: directory } }
    return {
      agent,
      owner,
      metadata,
      workspace: name ? await this.#workspaces.resolve(tenant, owner, name) : { kind: 'own' },
    }
  }

  async submit(submission: Submission): Promise<Submitted> {
    const { persistence } = this.#ctx
    const { caller, id, create } = submission
    const name = { tenant: caller.tenant, id }
    // A session that should be new is not looked for first. If it is there after all, the write says so.
    // Images are stored before that write, though, and those of a repeat would belong to no session, and never be erased.
    const hasParts = submission.events.some(
      (event) => event.type === 'inbox/added' && typeof event.data.content !== 'string',
    )
    let look = !create || create.when === 'maybe' || hasParts
    for (; ; look = true) {
      const [repeat, found] = look
        ? await Promise.all([this.#findRepeat(submission), persistence.find(name)])
        : []
      if (repeat) return repeat
      const isForeign = found !== undefined && !canSee(caller, found.info)
      if (found && create && (create.when === 'must' || isForeign)) {
        // The two lookups are not one snapshot: the session may be this very request's.
        const late = await this.#findRepeat(submission)
        if (late) return late
        throw new DroverError('SESSION_EXISTS', `there is already a session "${name.id}"`)
      }
      const session = found?.info ?? (create && { ...name, uid: timeOrderedId(), ...create.origin })
      if (!session || isForeign) throw noSuchSession(name)
      if (found) submission.check?.(session)
      try {
        const written = await this.#write(session, submission, !found)
        if (written.status === 'committed')
          return { session, seq: written.after.ledger.head, repeated: false }
      } catch (error) {
        // What was accepted once stays accepted, even if it would be refused now.
        const earlier =
          !look && error instanceof DroverError && (await this.#findRepeat(submission))
        if (earlier) return earlier
        throw error
      }
    }
  }

  async #findRepeat({ caller, receipts }: Submission): Promise<Submitted | undefined> {
    const { persistence } = this.#ctx
    const found = await Promise.all(
      receipts.map(({ key }) => persistence.findReceipt(caller.tenant, key)),
    )
    const uid = found.find(Boolean)?.uid
    const [record, seq] = uid
      ? await Promise.all([persistence.load(uid), persistence.findKey(uid, receipts[0]?.key ?? '')])
      : []
    // Another owner's id gets the same answer whatever was asked under it, so that its request cannot be guessed.
    const differs = found.some(
      (known, index) => known && known.fingerprint !== receipts[index]?.fingerprint,
    )
    if (differs || (record && !canSee(caller, record.info)))
      throw new DroverError(
        'IDEMPOTENCY_CONFLICT',
        'this id or Idempotency-Key was already used for a different request',
      )
    return record && { session: record.info, seq: seq ?? record.ledger.head, repeated: true }
  }

  async #write(
    session: SessionInfo,
    { caller, create, events: drafts, receipts }: Submission,
    isNew: boolean,
  ): Promise<Written> {
    const { persistence, journal, admission, roster, host } = this.#ctx
    const events = validate(
      isNew && create ? [{ type: 'session/created', data: create.origin }, ...drafts] : drafts,
    )
    const startsTurn = events.some(
      (event) => event.type === 'inbox/added' && event.data.mode !== 'inject',
    )
    // An inject or a compaction also puts the agent to work, so a caller that is limited to some agents may only cancel.
    const usesAgent = caller.agents && events.some(({ type }) => type !== 'cancel/requested')
    if (isNew) refuseForeignId(caller, session.id)
    for (const event of events)
      if (event.type === 'inbox/added' && event.data.run) refuseForeignId(caller, event.data.run)
    if (isNew || startsTurn || usesAgent) await requireAgent(roster, caller, session.agent)
    const write = async (admitted: boolean, more?: Partial<WriteRequest>): Promise<Written> => {
      await detachImages(persistence, session, events)
      const request = {
        operation: { kind: 'input' as const, events, admitted },
        key: receipts[0]?.key,
        receipts,
        ...more,
      }
      return isNew ? journal.create(session, request) : journal.write(session.uid, request)
    }
    const wakes =
      startsTurn ||
      events.some(({ type }) => type === 'cancel/requested' || type === 'compaction/requested')
    if (!wakes) return write(true)
    const writeInLane = async (admitted: boolean): Promise<Written> => {
      if (isNew) return write(admitted)
      // A turn runs in the lane that asked for it, with that lane's tree and keys.
      let elsewhere: SessionRecord | undefined
      const busy = new DroverError(
        'SESSION_BUSY',
        `the session "${session.id}" is in the middle of a turn in another drover process`,
      )
      const operation = (record: SessionRecord) => {
        if (
          record.lane === host.lane ||
          record.version === elsewhere?.version ||
          stateOf(record.ledger) === 'idle'
        ) {
          return { kind: 'input' as const, events, admitted }
        }
        elsewhere = record
        throw busy
      }
      return write(admitted, { operation, adopt: true }).catch(async (error: unknown) => {
        if (error !== busy || !elsewhere) throw error
        if ((await this.#ctx.bus.probe(elsewhere.keeper, 1000)) === 'absent')
          return write(admitted, { operation, adopt: true, jobs: [adoption(elsewhere.lane)] })
        if (startsTurn) throw error
        // A cancel or a compaction is for the process that has the turn.
        return write(admitted)
      })
    }
    return startsTurn ? admission.enter(session.tenant, writeInLane) : writeInLane(true)
  }
}

export const inject = ['bus', 'database', 'persistence', 'journal', 'admission', 'roster']

export function apply(ctx: Context): void {
  const { persistence } = ctx
  const workspaces = new NamedWorkspaces(ctx.database.db)
  const intake = new Intake(ctx, workspaces)
  ctx.provide('intake', intake)
  const accepted = ({ seq }: Submitted): Accepted => ({ seq })

  serve(ctx, CreateSession, async ({ caller, key, id, request, directory }) => {
    const create = {
      when: 'must' as const,
      origin: await intake.originOf(caller, request, directory),
    }
    const { session } = await intake.submit({
      caller,
      id,
      create,
      events: [],
      receipts: [receipt(`key ${key}`, ['create', request])],
    })
    return { id: session.id }
  })

  serve(ctx, SendMessage, ({ caller, key, id, request }) => {
    const events: EventDraft[] = [{ type: 'inbox/added', data: { ...sentBy(caller), ...request } }]
    return intake
      .submit({ caller, id, events, receipts: [receipt(`key ${key}`, ['send', id, request])] })
      .then(accepted)
  })

  serve(ctx, Cancel, ({ caller, key, id }) => {
    const events: EventDraft[] = [
      { type: 'cancel/requested', data: { principal: caller.principal } },
    ]
    return intake
      .submit({ caller, id, events, receipts: [receipt(`key ${key}`, ['cancel', id])] })
      .then(accepted)
  })

  serve(ctx, IsLegacyKey, async ({ caller: { tenant, owner }, key }) => {
    const known = await persistence.findReceipt(tenant, derivedId(`key ${key}`))
    return known !== undefined && (await persistence.load(known.uid))?.info.owner === owner
  })
  serve(ctx, ListLegacyWorkspaces, ({ tenant, owner }) => workspaces.legacyOf(tenant, owner))
  serve(ctx, LeaveLegacyWorkspaces, ({ tenant, owner }) => workspaces.leaveLegacy(tenant, owner))
}
