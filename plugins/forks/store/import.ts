import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import { type SessionEvent, stamp } from '@drover/contracts/events'
import type { SessionInfo } from '@drover/contracts/sessions'
import { ImportSession, ListBlobs } from '@drover/contracts/transfer'
import type { Ledger, Receipt } from '@drover/plugin/persistence'
import { requireAgent } from '@drover/runtime/access'
import { refuseForeignId } from '@drover/runtime/owned-ids'
import { serve } from '@drover/runtime/serve'
import { receipt } from '@drover/session-store/intake/intake'
import { titleOf } from '@drover/session-store/log/journal'
import { EMPTY_LEDGER } from '@drover/session-store/log/ledger'
import { blobNames } from '@drover/session-store/postgres/blobs'
import { isUniqueViolation } from '@drover/session-store/postgres/failures'
import { insertIdleSession, sessionMadeFor } from '@drover/session-store/postgres/idle-session'
import type { Tables } from '@drover/session-store/postgres/tables'
import type { Transaction } from 'kysely'
import { v7 as timeOrderedId } from 'uuid'
import { type Archive, endingOf, readArchive } from './archive.ts'

/** Events in one statement. A transaction that is idle for long, as while a huge one is encoded, is ended. */
const CHUNK = 2000

export const inject = ['bus', 'database', 'persistence', 'roster', 'intake']

export function apply(ctx: Context): void {
  const { persistence, roster, intake, host } = ctx
  const { db } = ctx.database

  async function insert(
    tx: Transaction<Tables>,
    info: SessionInfo,
    archive: Archive,
    proof: Receipt,
  ): Promise<void> {
    const { tenant, id, uid, agent, ...origin } = info
    const now = new Date()
    const events: SessionEvent[] = [
      { ...archive.created, data: { agent, ...origin } },
      ...archive.events,
      ...stamp(endingOf(archive), id, archive.events.length + 1, now.toISOString()),
    ]
    const head = events.length
    const checkpoint = events.findLast(({ type }) => type === 'compaction/applied')?.seq ?? 0
    const ledger: Ledger = { ...EMPTY_LEDGER, head, checkpoint }
    await insertIdleSession(tx, host, { info, title: titleOf(events), ledger, receipt: proof })
    for (let at = 0; at < head; at += CHUNK) {
      const rows = events.slice(at, at + CHUNK).map(({ seq, type, time, data }) => {
        return { session: uid, tenant, seq, type, time: new Date(time), data: JSON.stringify(data) }
      })
      await tx.insertInto('events').values(rows).execute()
    }
    for (const [name, bytes] of archive.blobs)
      await tx.insertInto('blobs').values({ tenant, session: uid, name, bytes }).execute()
  }

  serve(ctx, ImportSession, async ({ caller, key, text, ...asked }) => {
    const { tenant } = caller
    const archive = readArchive(text)
    const { id = archive.created.session, agent = archive.created.data.agent } = asked
    refuseForeignId(caller, id)
    await requireAgent(roster, caller, agent)
    const proof = receipt(`key ${key}`, ['import', id, agent, text])
    if (await sessionMadeFor(persistence, tenant, proof)) return { id }
    // No file can choose an owner, or bind a session to a directory, to another session or to another owner's workspace.
    const { workspace, metadata } = archive.created.data
    const origin = await intake.originOf(caller, {
      agent,
      metadata,
      workspace: workspace.kind === 'named' ? workspace.name : undefined,
    })
    try {
      await db
        .transaction()
        .execute((tx) =>
          insert(tx, { tenant, id, uid: timeOrderedId(), ...origin }, archive, proof),
        )
    } catch (error) {
      if (!isUniqueViolation(error)) throw error
      if (!(await sessionMadeFor(persistence, tenant, proof)))
        throw new DroverError(
          'SESSION_EXISTS',
          `there is already a session "${id}". Name another with ?id=`,
        )
    }
    return { id }
  })

  serve(ctx, ListBlobs, (session) => blobNames(db, session))
}
