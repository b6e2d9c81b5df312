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
  RenameSession,
  SendMessage,
} from '@drover/contracts/store'
import { validateEvents } from '@drover/contracts/validate-events'
import { derivedId, refuseForeignId } from '@drover/plugin'
import {
  type Intake,
  noSuchSession,
  receipt,
  type Submission,
  type Submitted,
  sentBy,
} from '@drover/plugin/store'
import { v7 as timeOrderedId } from 'uuid'
import { detachImages } from '../log/blobs.ts'
import type { StoreContext, WriteResult } from '../log/journal.ts'
import { insertWithHistory } from '../postgres/history.ts'
import { writeAndAdopt } from '../work/lanes.ts'
import { type CallerToolCheck, callerToolCheck } from './caller-tools.ts'
import { NamedWorkspaces } from './named-workspaces.ts'

/**
 * Writes callers' requests to the log, whichever protocol they came by. It is the only way to
 * create a session. A request is accepted once it is committed.
 */
class SessionIntake implements Intake {
  readonly #ctx: Pick<
    StoreContext,
    'bus' | 'database' | 'persistence' | 'journal' | 'admission' | 'roster' | 'host'
  >
  readonly #workspaces: NamedWorkspaces
  readonly #checkTools: CallerToolCheck

  constructor(
    { bus, database, persistence, journal, admission, roster, host }: StoreContext,
    workspaces: NamedWorkspaces,
    checkTools: CallerToolCheck,
  ) {
    this.#ctx = { bus, database, persistence, journal, admission, roster, host }
    this.#workspaces = workspaces
    this.#checkTools = checkTools
  }

  async originOf(
    { tenant, owner }: Caller,
    request: SessionRequest,
    directory?: string,
  ): Promise<SessionOrigin> {
    const { agent = DEFAULT_AGENT, workspace: name, metadata, tools } = request
    const choice = await this.#ctx.roster.choose(agent, tenant)
    if (directory)
      return { ...choice, owner, metadata, tools, workspace: { kind: 'host', path: directory } }
    return {
      ...choice,
      owner,
      metadata,
      tools,
      workspace: name ? await this.#workspaces.resolve(tenant, owner, name) : { kind: 'own' },
    }
  }

  async submit(submission: Submission): Promise<Submitted> {
    const { persistence } = this.#ctx
    const { caller, id, create } = submission
    const name = { tenant: caller.tenant, id }
    // A session that should be new is written without a lookup. If it exists after all, the write
    // fails and the next pass looks it up. A message that may have images is always looked up
    // first. Images are stored before the write, so those of a repeated request would belong to no
    // session, and would never be erased.
    const hasParts = submission.events.some(
      (event) => event.type === 'inbox/added' && typeof event.data.content !== 'string',
    )
    let looksUp = !create || create.when === 'maybe' || hasParts
    for (; ; looksUp = true) {
      const [repeat, found] = looksUp
        ? await Promise.all([this.#findRepeat(submission), persistence.find(name)])
        : []
      if (repeat) return repeat
      const isForeign = found !== undefined && !canSee(caller, found.info)
      const isTaken = found
        ? create?.when === 'must' || isForeign
        : looksUp && create?.uid && (await persistence.load(create.uid))
      if (create && isTaken) {
        // The two lookups are not one snapshot, so this same request may have created the session.
        const late = await this.#findRepeat(submission)
        if (late) return late
        throw new DroverError('SESSION_EXISTS', `there is already a session "${name.id}"`)
      }
      const session =
        found?.info ?? (create && { ...name, uid: create.uid ?? timeOrderedId(), ...create.origin })
      if (!session || isForeign) throw noSuchSession(name)
      if (found) submission.check?.(session)
      try {
        const seq = await this.#write(session, submission, !found)
        if (seq !== undefined) return { session, seq, repeated: false }
      } catch (error) {
        // A repeat of an accepted request succeeds, even if a new one would be refused now.
        const earlier =
          !looksUp && error instanceof DroverError && (await this.#findRepeat(submission))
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
    // Another owner's id gets the same error whatever the request is, so that nobody can guess what
    // that owner asked.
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

  /** Returns the seq of the last event, or undefined if another request got there first. */
  async #write(
    session: SessionInfo,
    { caller, create, events: drafts, receipts }: Submission,
    isNew: boolean,
  ): Promise<number | undefined> {
    const { database, persistence, journal, admission, roster, host } = this.#ctx
    if (session.rerun && !isNew && drafts.some(({ type }) => type !== 'cancel/requested'))
      throw new DroverError('CONFLICT', `"${session.id}" is part of a rerun. Fork it to go on`)
    // This comes first, because an unknown `name@2` would make the origin invalid.
    if (isNew) await roster.require(session, caller)
    const events = validateEvents(
      isNew && create ? [{ type: 'session/created', data: create.origin }, ...drafts] : drafts,
    )
    const startsTurn = events.some(
      (event) => event.type === 'inbox/added' && event.data.mode !== 'inject',
    )
    // An inject or a compaction also uses the agent. Only a cancel needs no right to it.
    const usesAgent = caller.agents && events.some(({ type }) => type !== 'cancel/requested')
    if (isNew) refuseForeignId(caller, session.id)
    for (const event of events)
      if (event.type === 'inbox/added' && event.data.run) refuseForeignId(caller, event.data.run)
    if (!isNew && (startsTurn || usesAgent)) await roster.require(session, caller)

    for (const { type, data } of events)
      if ((type === 'session/created' || type === 'inbox/added') && data.tools?.length)
        await this.#checkTools(session, data.tools)

    if (isNew && create?.history) {
      const [created, ...closing] = events as [EventDraft, ...EventDraft[]]
      const { history } = create
      const start = { info: session, host, history, created, closing, receipts }
      return insertWithHistory(database.db, start)
    }

    const wakes =
      startsTurn ||
      events.some(({ type }) => type === 'cancel/requested' || type === 'compaction/requested')
    const write = async (admitted: boolean): Promise<WriteResult> => {
      await detachImages(persistence, session, events)
      const operation = { kind: 'input' as const, events, admitted }
      const request = { operation, key: receipts[0]?.key, receipts }
      if (isNew) return journal.create(session, request)
      if (wakes) return writeAndAdopt(this.#ctx, session, request, { startsTurn })
      return journal.write(session.uid, request)
    }
    const written = await (startsTurn ? admission.enter(session.tenant, write) : write(true))
    return written.status === 'committed' ? written.after.ledger.head : undefined
  }
}

export const inject = ['bus', 'rpc', 'database', 'persistence', 'journal', 'admission', 'roster']

export function apply(ctx: StoreContext): void {
  const { persistence } = ctx
  const workspaces = new NamedWorkspaces(ctx.database)
  const intake = new SessionIntake(ctx, workspaces, callerToolCheck(ctx))
  ctx.provide('intake', intake)
  const accepted = ({ seq }: Submitted): Accepted => ({ seq })

  ctx.rpc.serve(CreateSession, async ({ caller, key, id, request, directory }) => {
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

  ctx.rpc.serve(SendMessage, ({ caller, key, id, request }) => {
    const events: EventDraft[] = [{ type: 'inbox/added', data: { ...sentBy(caller), ...request } }]
    return intake
      .submit({ caller, id, events, receipts: [receipt(`key ${key}`, ['send', id, request])] })
      .then(accepted)
  })

  ctx.rpc.serve(Cancel, ({ caller, key, id }) => {
    const events: EventDraft[] = [
      { type: 'cancel/requested', data: { principal: caller.principal } },
    ]
    return intake
      .submit({ caller, id, events, receipts: [receipt(`key ${key}`, ['cancel', id])] })
      .then(accepted)
  })

  ctx.rpc.serve(RenameSession, ({ caller, key, id, title }) => {
    const events: EventDraft[] = [
      { type: 'session/renamed', data: { title, principal: caller.principal } },
    ]
    return intake
      .submit({ caller, id, events, receipts: [receipt(`key ${key}`, ['rename', id, title])] })
      .then(accepted)
  })

  ctx.rpc.serve(IsLegacyKey, async ({ caller: { tenant, owner }, key }) => {
    const known = await persistence.findReceipt(tenant, derivedId(`key ${key}`))
    return known !== undefined && (await persistence.load(known.uid))?.info.owner === owner
  })
  ctx.rpc.serve(ListLegacyWorkspaces, ({ tenant, owner }) => workspaces.legacyOf(tenant, owner))
  ctx.rpc.serve(LeaveLegacyWorkspaces, ({ tenant, owner }) => workspaces.leaveLegacy(tenant, owner))
}
