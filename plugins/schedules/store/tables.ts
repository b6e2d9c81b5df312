import type { Actor } from '@drover/contracts/actor'
import type { Schedule, ScheduledRun, Timing } from '@drover/contracts/schedules'
import type { Caller } from '@drover/contracts/store'
import { type Database, isKeyRevoked, sql } from '@drover/plugin/store'
import type { Kysely } from 'kysely'
import type { State } from './decide.ts'

/** What a schedule's maker asked for, and with which rights. */
export interface Definition {
  timing: Timing
  overlap: Schedule['overlap']
  /** Unset once its owner has been erased. */
  start?: { caller: Caller; others?: readonly Actor[]; request: ScheduledRun }
}

interface ScheduleRow {
  /** A schedule that is deleted and made again has a new uid, and so new run ids. */
  uid: string
  tenant: string
  id: string
  source: Schedule['source']
  owner: string | null
  key_id: string | null
  /** The uid of the session whose agent made it. Erasing that session deletes the schedule. */
  session: string | null
  paused_by: NonNullable<Schedule['pausedBy']> | null
  /** A `Definition`, as JSON. */
  definition: string
  /** A `State`, as JSON. */
  state: string
  is_failing: boolean
  updated_at: Date
}

export interface Tables {
  schedules: ScheduleRow
  schedule_firings: { schedule: string; number: number; entry: string }
}

export type Db = Kysely<Tables>

const MIGRATIONS = [
  `create table schedules (
    uid uuid primary key,
    tenant text not null,
    id text collate "C" not null,
    source text not null,
    owner text,
    key_id text,
    session uuid,
    paused_by text,
    definition text not null,
    state text not null,
    is_failing boolean not null,
    updated_at timestamptz not null,
    unique (tenant, id)
  ) with (fillfactor = 80);
  create index schedules_by_owner on schedules (tenant, owner, id) where owner is not null;
  create index schedules_by_session on schedules (session) where session is not null;
  create index schedules_from_patches on schedules (uid) where source = 'patch';
  create index schedules_failing on schedules (uid) where is_failing;
  create table schedule_firings (
    schedule uuid not null references schedules on delete cascade,
    number bigint not null,
    entry text not null,
    primary key (schedule, number)
  )`,
]

export function migrate(database: Database): Promise<Db> {
  return database.migrate<Tables>('schedules', MIGRATIONS)
}

/** A row, with its JSON parsed. */
export type Stored = Omit<ScheduleRow, 'definition' | 'state'> & {
  definition: Definition
  state: State
}

/** Why a schedule is paused. A revoked key counts from that moment on, with no write. */
export const PAUSED_BY = sql<Stored['paused_by']>`
  case when ${isKeyRevoked(sql.ref('schedules.key_id'))} then 'key-revoked' else paused_by end`

/** Selects whole rows, for `parse`. */
export function selectSchedules(db: Db) {
  return db
    .selectFrom('schedules')
    .select(['uid', 'tenant', 'id', 'source', 'owner', 'key_id', 'session', 'definition', 'state'])
    .select(['is_failing', 'updated_at', PAUSED_BY.as('paused_by')])
}

export function parse(row: ScheduleRow): Stored {
  return { ...row, definition: JSON.parse(row.definition), state: JSON.parse(row.state) }
}
