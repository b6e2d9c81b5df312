import { DroverError } from '@drover/contracts/errors'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Host } from '@drover/kernel/host'
import type { Ledger, Persistence, Receipt } from '@drover/plugin/persistence'
import type { Transaction } from 'kysely'
import type { Tables } from './tables.ts'

interface IdleSession {
  info: SessionInfo
  title: string
  ledger: Ledger
  receipt: Receipt
}

/** The row of a session that is made with a whole log, as a fork or an import is. The caller inserts the events. */
export async function insertIdleSession(
  tx: Transaction<Tables>,
  { lane, address }: Host,
  { info, title, ledger, receipt }: IdleSession,
): Promise<void> {
  const { tenant, id, uid, agent, ...origin } = info
  const now = new Date()
  await tx
    .insertInto('sessions')
    .values({
      ...{
        uid,
        tenant,
        id,
        agent,
        origin: JSON.stringify(origin),
        title,
        created_at: now,
        updated_at: now,
      },
      ...{
        state: 'idle',
        version: 1,
        head: ledger.head,
        ledger: JSON.stringify(ledger),
        relayed: 0,
        unrelayed: true,
      },
      ...{ lane, keeper: address, holders: '' },
    })
    .execute()
  await tx
    .insertInto('receipts')
    .values({ ...receipt, tenant, session: uid })
    .execute()
}

/** The session that an earlier request with this receipt made, if there was one. */
export async function sessionMadeFor(
  persistence: Persistence,
  tenant: string,
  { key, fingerprint }: Receipt,
): Promise<SessionInfo | undefined> {
  const known = await persistence.findReceipt(tenant, key)
  if (known && known.fingerprint !== fingerprint)
    throw new DroverError(
      'IDEMPOTENCY_CONFLICT',
      'this Idempotency-Key was already used for a different request',
    )
  return known && (await persistence.load(known.uid))?.info
}
