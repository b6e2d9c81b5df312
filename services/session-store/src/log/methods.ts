import { DroverError } from '@drover/contracts/errors'
import { type EventDraft, isCoreEvent } from '@drover/contracts/events'
import { canSee, restrictionOf } from '@drover/contracts/owners'
import * as Store from '@drover/contracts/store'
import { validateEvents } from '@drover/contracts/validate-events'
import { derivedId } from '@drover/plugin'
import { noSuchSession } from '@drover/plugin/store'
import type {} from '../work/admission.ts'
import { detachImages, storeBlob } from './blobs.ts'
import type { StoreContext } from './journal.ts'
import type { Operation } from './ledger.ts'

export const inject = ['rpc', 'persistence', 'journal', 'admission']

/** The events that a worker may write. */
const REPORTS: readonly string[] = ['tool/start', 'tool/parked', 'approval/asked', 'tool/result']

/** Serves the calls by which the other services read and write the log. */
export function apply(ctx: StoreContext): void {
  const { persistence, journal, admission } = ctx

  const commits = async (uid: string, operation: Operation): Promise<boolean> =>
    (await journal.write(uid, { operation })).status === 'committed'

  ctx.rpc.serve(
    Store.Decide,
    async ({ session, basedOn, checksum, events: drafts, release }, { from }) => {
      const events = validateEvents(drafts)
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

  ctx.rpc.serve(Store.HoldSession, ({ session }, { from }) =>
    commits(session.uid, { kind: 'hold', from }),
  )

  ctx.rpc.serve(
    Store.ReportCall,
    async ({ session, callId, token, round, events: drafts }, { from }) => {
      const events = validateEvents(drafts)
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
      return commits(session.uid, { kind: 'report', from, callId, token, round, events })
    },
  )

  ctx.rpc.serve(Store.AppendEvent, async ({ session, key, type, data }) => {
    if (isCoreEvent(type)) throw new DroverError('INVALID_EVENT', `only the runtime writes ${type}`)
    const events = validateEvents([{ type, data } as EventDraft])
    const written = await journal.write(session.uid, {
      operation: { kind: 'input', events, admitted: true },
      key: derivedId(`append ${key}`),
    })
    if (written.status === 'committed') return { seq: written.after.ledger.head }
    if (written.status === 'repeated') return { seq: written.seq }
    throw noSuchSession(session)
  })

  ctx.rpc.serve(Store.GetSession, async ({ caller, ...name }) => {
    const found = await persistence.find(name)
    if (!found || !canSee(caller, found.info)) throw noSuchSession(name)
    return found
  })

  ctx.rpc.serve(Store.ListSessions, ({ tenant, caller, query }) => {
    const owner = query.owner ?? restrictionOf(caller)
    return canSee(caller, { owner })
      ? persistence.list(tenant, { ...query, owner })
      : { items: [], next: null }
  })
  ctx.rpc.serve(Store.GetHeads, ({ uids }) => persistence.heads(uids))
  ctx.rpc.serve(Store.ReadEvents, ({ session, ...options }) => persistence.read(session, options))
  ctx.rpc.serve(Store.PutBlob, ({ session, data }) => storeBlob(persistence, session, data))

  ctx.rpc.serve(Store.GetBlob, async ({ session, blob }) => {
    const bytes = await persistence.getBlob(session, blob)
    if (!bytes) throw new DroverError('NOT_FOUND', `session "${session.id}" has no blob ${blob}`)
    return Buffer.from(bytes).toString('base64')
  })
}
