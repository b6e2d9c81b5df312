import type { Actor } from '@drover/contracts/actor'
import type { Verdict } from '@drover/contracts/reruns'
import type { AgentChoice } from '@drover/contracts/sessions'
import { derivedId } from '@drover/plugin'
import type { Generated, Tables } from '@drover/plugin/store'
import type { Kysely } from 'kysely'

/** `session` is the recorded session, so erasing that deletes these rows. */
export const MIGRATIONS = [
  `create table reruns (
    tenant text collate "C" not null,
    id text collate "C" not null,
    session uuid not null,
    position uuid not null,
    label text,
    created_at timestamptz not null default now(),
    settings text not null,
    cancelled boolean not null default false,
    primary key (tenant, id)
  );
  create index reruns_by_session on reruns (session);
  create index reruns_in_order on reruns (tenant, position);
  create index reruns_by_label on reruns (tenant, label, position);
  create table rerun_turns (
    tenant text collate "C" not null,
    rerun text collate "C" not null,
    turn integer not null,
    session uuid not null,
    first integer not null,
    last integer not null,
    imported boolean not null,
    started boolean not null default false,
    report text,
    verdict text,
    old_cost float8,
    new_cost float8,
    primary key (tenant, rerun, turn)
  );
  create index rerun_turns_by_session on rerun_turns (session)`,
]

export interface RerunTables {
  reruns: {
    tenant: string
    id: string
    session: string
    /** A time-ordered id, which orders the list. */
    position: string
    label: string | null
    created_at: Generated<Date>
    /** `Settings`, as JSON. */
    settings: string
    cancelled: Generated<boolean>
  }
  rerun_turns: {
    tenant: string
    rerun: string
    turn: number
    session: string
    /** The seqs of its `turn/start` and `turn/end`. */
    first: number
    last: number
    /** Its events came from a file, so it has no files, and its callers are not proved. */
    imported: boolean
    started: Generated<boolean>
    /** A `RerunTurn` as JSON, once the turn needs no more work. */
    report: string | null
    /** These repeat parts of a report that has a verdict, so that a list need not read it. */
    verdict: Verdict | null
    old_cost: number | null
    new_cost: number | null
  }
}

export type Db = Kysely<Tables & RerunTables>

/** What is fixed when a rerun starts. */
export interface Settings {
  /** The agent as the request named it. */
  asked?: string
  choice: AgentChoice
  /** Who started the rerun. */
  actor: Actor
}

/** Identifies one turn of a rerun. */
export interface TurnRef {
  tenant: string
  id: string
  turn: number
}

/** The id of the session that plays a turn. */
export function playerOf({ id, turn }: Pick<TurnRef, 'id' | 'turn'>): string {
  return derivedId(`rerun ${id} ${turn}`)
}

/** The condition that selects a turn's row. */
export function turnKey({ tenant, id, turn }: TurnRef) {
  return { tenant, rerun: id, turn }
}
