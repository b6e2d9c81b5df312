import type { SessionState } from '@drover/contracts/sessions'
import type { Generated } from 'kysely'

export interface SessionRow {
  uid: string
  tenant: string
  id: string
  agent: string
  origin: string
  /** Computed by PostgreSQL from `origin`. */
  owner?: string | null
  title: string
  lane: string
  state: SessionState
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
}

export interface Tables {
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
    session: string
    lane: string
    kind: string
    payload: string
    due: Date
    attempts: Generated<number>
  }
  blobs: { tenant: string; session: string; name: string; bytes: Uint8Array }
  catalogs: { lane: string; pool: string; version: string; catalog: string; published_at: Date }
}
