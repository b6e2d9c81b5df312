import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import { type EventDraft, isCoreEvent } from '@drover/contracts/events'
import { canSee, restrictionOf } from '@drover/contracts/owners'
import type { SessionName } from '@drover/contracts/sessions'
import * as Store from '@drover/contracts/store'
import { derivedId } from '@drover/runtime/agents'
import { serve } from '@drover/runtime/serve'
import type {} from '../work/admission.ts'
import { detachImages, storeBlob, validate } from './validate.ts'

export const inject = ['bus', 'persistence', 'journal', 'admission']

const REPORTS: readonly string[] = ['tool/start', 'tool/parked', 'approval/asked', 'tool/result']

export function noSuchSession({ id }: Pick<SessionName, 'id'>): DroverError {
  return new DroverError('SESSION_NOT_FOUND', `there is no session "${id}"`)
}

/** How the other services read and write the log. */
export function apply(ctx: Context): void {
  const { persistence, journal, admission } = ctx

  serve(
    ctx,
    Store.Decide,
    async ({ session, basedOn, checksum, events: drafts, release }, { from }) => {
      const events = validate(drafts)
      await detachImages(persistence, session, events)
      const jobs =
        release?.wakeAt === undefined ? undefined : [{ kind: 'alarm', due: release.wakeAt }]
      const contended = admission.isContended(session.tenant)
      const operation = {
        kind: 'decision' as const,
        from,
        basedOn,
        checksum,
        events,
        release,
        contended,
      }
      const written = await journal.write(session.uid, { operation, jobs })
      // The session's next turn has gone to the backlog, so only part of the decision was written.
      if (written.status === 'committed' && written.after.ledger.wake === 'backlog')
        return { status: 'superseded' as const }
      if (written.status === 'committed')
        return { status: 'committed' as const, time: written.time }
      if (written.status !== 'conflict') return { status: 'superseded' as const }
      const { head, holder } = written.ledger
      const missed =
        holder === from
          ? []
          : JSON.parse((await persistence.read(session, { after: basedOn })).json)
      return { status: 'conflict' as const, head, missed }
    },
  )

  serve(ctx, Store.HoldSession, async ({ session }, { from }) => {
    return (
      (await journal.write(session.uid, { operation: { kind: 'hold', from } })).status ===
      'committed'
    )
  })

  serve(
    ctx,
    Store.ReportCall,
    async ({ session, callId, token, round, events: drafts }, { from }) => {
      const events = validate(drafts)
      if (
        !events.every(
          ({ type, data }) => REPORTS.includes(type) && 'callId' in data && data.callId === callId,
        )
      ) {
        throw new DroverError(
          'INVALID_EVENT',
          `a report may only claim, park or close call ${callId}`,
        )
      }
      await detachImages(persistence, session, events)
      return (
        (
          await journal.write(session.uid, {
            operation: { kind: 'report', from, callId, token, round, events },
          })
        ).status === 'committed'
      )
    },
  )

  serve(ctx, Store.AppendEvent, async ({ session, key, type, data }) => {
    if (isCoreEvent(type)) throw new DroverError('INVALID_EVENT', `only the runtime writes ${type}`)
    const events = validate([{ type, data } as EventDraft])
    const written = await journal.write(session.uid, {
      operation: { kind: 'input', events, admitted: true },
      key: derivedId(`append ${key}`),
    })
    if (written.status === 'committed') return { seq: written.after.ledger.head }
    if (written.status === 'repeated') return { seq: written.seq }
    throw noSuchSession(session)
  })

  serve(ctx, Store.GetSession, async ({ caller, ...name }) => {
    const found = await persistence.find(name)
    if (!found || !canSee(caller, found.info)) throw noSuchSession(name)
    return found
  })

  serve(ctx, Store.ListSessions, ({ tenant, caller, query }) => {
    const owner = query.owner ?? restrictionOf(caller)
    return canSee(caller, { owner })
      ? persistence.list(tenant, { ...query, owner })
      : { items: [], next: null }
  })
  serve(ctx, Store.GetHeads, ({ uids }) => persistence.heads(uids))
  serve(ctx, Store.ReadEvents, ({ session, ...options }) => persistence.read(session, options))
  serve(ctx, Store.PutBlob, ({ session, data }) => storeBlob(persistence, session, data))

  serve(ctx, Store.GetBlob, async ({ session, blob }) => {
    const bytes = await persistence.getBlob(session, blob)
    if (!bytes) throw new DroverError('NOT_FOUND', `session "${session.id}" has no blob ${blob}`)
    return Buffer.from(bytes).toString('base64')
  })
}
