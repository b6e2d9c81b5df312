import type { TurnEndReason } from '@drover/contracts/runs'
import type { SessionInfo, SessionOrigin, SessionState } from '@drover/contracts/sessions'
import { type Generated, type RawBuilder, sql } from 'kysely'
import type { SessionRecord } from './records.ts'
import type { WorkspaceTables } from './workspaces.ts'

/** A row of the table `sessions`. `origin` and `ledger` hold JSON. */
export interface SessionRow {
  uid: string
  tenant: string
  id: string
  /** The name that callers know the agent by. For a stored agent, `origin` has the one it extends. */
  agent: string
  origin: string
  /** Computed by PostgreSQL from `origin`. */
  owner?: string | null
  title: string
  lane: string
  state: SessionState
  /** How the last turn ended. */
  reason: TurnEndReason | null
  version: number
  head: number
  ledger: string
  keeper: string
  holders: string
  relayed: number
  unrelayed: boolean
  created_at: Date
  updated_at: Date
  queued_at: Date | null
  /** Computed by PostgreSQL: `updated_at` or, while the session runs, a time in the far future. */
  active_at?: Date
}

/**
 * Drover's own tables. A release may migrate them, so prefer `ctx.persistence` where it can answer,
 * and write to sessions only through `ctx.intake` or `ctx.journal`.
 */
export interface Tables extends WorkspaceTables {
  sessions: SessionRow
  events: {
    session: string
    time: Date
    seq: number
    tenant: string
    type: string
    key: string | null
    data: string
  }
  receipts: { tenant: string; key: string; fingerprint: string; session: string }
  jobs: {
    id: Generated<string>
    tenant: string
    session: string | null
    lane: string
    kind: string
    key: string | null
    payload: string
    due: Date
    attempts: Generated<number>
  }
  blobs: { tenant: string; session: string; name: string; bytes: Uint8Array }
  catalogs: { lane: string; pool: string; version: string; catalog: string; published_at: Date }
}

/** The id and origin of the session in this row. */
export function infoOf({ tenant, id, uid, agent, origin }: SessionRow): SessionInfo {
  const rest: Omit<SessionOrigin, 'agent'> = JSON.parse(origin)
  return { tenant, id, uid, agent: rest.stored?.extends ?? agent, ...rest }
}

/** Parses a row of `sessions` into the record that `ctx.persistence.load` would return. */
export function recordOf(row: SessionRow): SessionRecord {
  const { version, keeper: writer, title, relayed, ledger } = row
  return { info: infoOf(row), version, writer, title, relayed, ledger: JSON.parse(ledger) }
}

/**
 * A condition on a row of `blobs` that has the alias `blob`. It holds if an event of the same
 * session, up to the seq `until`, mentions the blob's name. A fork inherits only such blobs.
 */
export function isNamedBy(until: RawBuilder<unknown>): RawBuilder<boolean> {
  return sql`(
    select seq from events
    where session = blob.session and seq > blob.after and seq <= ${until}
      and strpos(data, blob.name) > 0
    order by seq limit 1) is not null`
}
