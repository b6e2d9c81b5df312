import { DroverError } from '@drover/contracts/errors'
import { type EventDraft, isCoreEvent } from '@drover/contracts/events'
import { canSee, restrictionOf } from '@drover/contracts/owners'
import * as Store from '@drover/contracts/store'
import type { Address } from '@drover/contracts/subjects'
import { validateEvents } from '@drover/contracts/validate-events'
import { CommitCall } from '@drover/contracts/workspaces'
import { derivedId } from '@drover/plugin'
import { type FilesWrite, noSuchSession } from '@drover/plugin/store'
import type { z } from 'zod'
import { wasCommitted } from '../postgres/commit-files.ts'
import type {} from '../work/admission.ts'
import type {} from '../work/direct-calls.ts'
import type {} from '../work/placement.ts'
import { detachImages, storeBlob } from './blobs.ts'
import { outcomeOf, type StoreContext, type WriteResult } from './journal.ts'
import type { Operation } from './ledger.ts'

export const inject = [
  'rpc',
  'database',
  'persistence',
  'journal',
  'admission',
  'placement',
  'directCalls',
]

/** The events that a worker may write. */
const REPORTS: readonly string[] = ['tool/start', 'tool/parked', 'approval/asked', 'tool/result']

/** Serves the calls by which the other services read and write the log. */
export function apply(ctx: StoreContext): void {
  const { persistence, journal, admission, placement, directCalls } = ctx

  const commits = async (uid: string, operation: Operation): Promise<boolean> =>
    (await journal.write(uid, { operation })).status === 'committed'

  ctx.rpc.serve(
    Store.Decide,
    async ({ session, basedOn, checksum, events: drafts, release, next }, { from }) => {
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
        workspaceTools: placement.workspaceTools,
        claims: directCalls.claimsFor(session.uid, events),
        next,
      }
      const written = await journal.write(session.uid, { operation, jobs })
      // The session's next turn has gone to the backlog, so only part of the decision was written.
      if (written.status === 'committed' && written.after.ledger.wake === 'backlog')
        return { status: 'superseded' as const }
      if (written.status === 'committed') {
        const claims = operation.claims && written.events.slice(events.length)
        return { status: 'committed' as const, time: written.time, claims }
      }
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

  async function report(
    { session, events: drafts, offer, ...delivery }: z.infer<typeof Store.CallReport>,
    from: Address,
    files?: FilesWrite,
  ): Promise<WriteResult> {
    const { callId } = delivery
    const events = validateEvents(drafts)
    const isOwn = ({ type, data }: EventDraft): boolean =>
      REPORTS.includes(type) && 'callId' in data && data.callId === callId
    if (!events.every(isOwn))
      throw new DroverError(
        'INVALID_EVENT',
        `a report may only claim, park or close call ${callId}`,
      )
    if (files && (events.at(-1)?.type ?? 'tool/start') === 'tool/start')
      throw new DroverError(
        'INVALID_EVENT',
        `files commit only when call ${callId} parks or closes`,
      )
    await detachImages(persistence, session, events)
    const operation = { kind: 'report' as const, from, ...delivery, events }
    const written = await journal.write(session.uid, { operation, files })
    // A result commits only once, however often it is reported.
    if (offer && written.status === 'committed' && events.at(-1)?.type === 'tool/result')
      directCalls.addOffer(from, offer)
    return written
  }

  ctx.rpc.serve(
    Store.ReportCall,
    async (params, { from }) => (await report(params, from)).status === 'committed',
  )

  ctx.rpc.serve(CommitCall, async ({ files, ...params }, { from }) => {
    const outcome = outcomeOf(await report(params, from, { ...files, cause: 'call' }))
    const isRepeat =
      outcome.status === 'closed' &&
      (await wasCommitted(ctx.database.db, params.session.uid, files))
    return isRepeat ? { status: 'committed' as const } : outcome
  })

  ctx.rpc.serve(Store.GiveUpCall, async ({ session, token }) => {
    await commits(session.uid, { kind: 'forgotten', tokens: [token] })
  })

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
  ctx.rpc.serve(Store.PutBlob, (blob) => {
    const bytes = 'bytes' in blob ? blob.bytes : Buffer.from(blob.data, 'base64')
    return storeBlob(persistence, blob.session, bytes)
  })

  ctx.rpc.serve(Store.GetBlob, async ({ session, blob }) => {
    const bytes = await persistence.getBlob(session, blob)
    if (!bytes) throw new DroverError('NOT_FOUND', `session "${session.id}" has no blob ${blob}`)
    return Buffer.from(bytes).toString('base64')
  })
}
