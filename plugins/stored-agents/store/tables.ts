import type { AgentChange } from '@drover/contracts/stored-agents'
import type { Generated } from '@drover/plugin/store'
import type { Kysely } from 'kysely'

/** JSON is stored as text, because `jsonb` refuses NUL and lone surrogates. */
export interface AgentTables {
  /** A change locks its tenant's row first, so a tenant's changes happen one at a time. */
  stored_agent_tenants: { tenant: string; revision: string }
  stored_agents: { tenant: string; name: string; entry: string; deleted: boolean; changes: number }
  /** Never updated. `detail` is a version's definition, or a split's weights. */
  stored_agent_changes: {
    tenant: string
    name: string
    number: number
    kind: AgentChange['kind']
    version: number | null
    detail: string | null
    principal: string
    key_id: string | null
    created_at: Generated<Date>
  }
}

export type Db = Kysely<AgentTables>

export const MIGRATIONS = [
  `create table stored_agent_tenants (tenant text primary key, revision text not null);
   create table stored_agents (
     tenant text, name text, entry text not null, deleted boolean not null, changes int not null,
     primary key (tenant, name));
   create table stored_agent_changes (
     tenant text, name text, number int, kind text not null, version int, detail text,
     principal text not null, key_id text, created_at timestamptz not null default now(),
     primary key (tenant, name, number), unique (tenant, name, version))`,
]
