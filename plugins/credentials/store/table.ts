import type { OAuthGrant } from '@drover/contracts/credentials'
import type { Generated, Kysely, Selectable } from 'kysely'
import type { Encrypted, Keyring } from './keyring.ts'

export const MIGRATIONS = [
  `create table stored_credentials (
    id uuid not null unique default gen_random_uuid(),
    tenant text not null,
    owner text not null,
    name text not null,
    stored_by text not null,
    kind text not null,
    shared boolean not null,
    key_id text not null,
    ciphertext text not null,
    revision uuid not null,
    refreshing uuid,
    refresh_after timestamptz,
    error text,
    revoked boolean not null,
    updated_at timestamptz not null,
    primary key (tenant, owner, name)
  );
  create index on stored_credentials (tenant, id)`,
]

/** The `owner` of a tenant's own credential. */
export const TENANT = ''

interface Columns extends Encrypted {
  id: Generated<string>
  tenant: string
  owner: string
  name: string
  /** The caller who stored it. An end user's credential serves only that caller. */
  stored_by: string
  kind: 'secret' | 'oauth'
  shared: boolean
  /** Changes whenever the contents do, but not when they are encrypted with another key. */
  revision: string
  /** Identifies the refresh that is in progress. */
  refreshing: string | null
  /** No refresh starts before this time, because one is in progress or has just failed. */
  refresh_after: Date | null
  error: string | null
  revoked: boolean
  updated_at: Date
}

export interface Tables {
  stored_credentials: Columns
}
export type Db = Kysely<Tables>
export type Row = Selectable<Columns>
type RowKey = Pick<Row, 'tenant' | 'owner' | 'name'>

/** What is encrypted. */
export interface Contents {
  /** A hash of what the caller sent. */
  digest: string
  /** The secret, or the current access token. */
  secret?: string
  /** When the access token expires and when to replace it, in epoch milliseconds. */
  expiresAt?: number
  staleAt?: number
  grant?: Omit<OAuthGrant, 'accessToken' | 'expiresAt'>
}

const labelOf = ({ tenant, owner, name }: RowKey): string => JSON.stringify([tenant, owner, name])

export function encrypt(keyring: Keyring, key: RowKey, contents: Contents): Encrypted {
  return keyring.encrypt(JSON.stringify(contents), labelOf(key))
}

export function decrypt(keyring: Keyring, row: Row): Contents | undefined {
  const json = keyring.decrypt(row, labelOf(row))
  return json === undefined ? undefined : JSON.parse(json)
}
