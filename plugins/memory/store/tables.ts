import type { MemoryScope } from '@drover/contracts/agent'
import type { Memory } from '@drover/contracts/memories'
import type { Selectable } from '@drover/plugin/store'

export interface Tables {
  memories: {
    id: string
    tenant: string
    /** Identifies the notes that a session sees together. */
    notebook: string
    scope: MemoryScope
    agent: string
    owner: string | null
    name: string
    /** As JSON, because PostgreSQL's text cannot hold NUL or a lone surrogate. */
    text: string
    /** The words of the name and the text, as a `tsvector`. */
    terms: string
    updated_at: Date
  }
  /** The seq of each session's latest call that changed a note. It is erased with the session. */
  memory_changes: { tenant: string; session: string; seq: number }
}

export const MIGRATIONS = [
  `create table memories (
    id uuid primary key,
    tenant text not null,
    notebook text not null,
    scope text not null,
    agent text not null,
    owner text,
    name text not null,
    text text not null,
    terms tsvector not null,
    updated_at timestamptz not null,
    unique (notebook, name)
  );
  create index on memories (tenant, id);
  create index on memories (tenant, owner, id);
  create table memory_changes (tenant text not null, session uuid primary key, seq int not null)`,
]

export const COLUMNS = ['id', 'name', 'text', 'scope', 'agent', 'owner', 'updated_at'] as const

type Row = Pick<Selectable<Tables['memories']>, (typeof COLUMNS)[number]>

export function memoryOf({ text, owner, updated_at, ...row }: Row): Memory {
  return {
    ...row,
    text: JSON.parse(text),
    owner: owner ?? undefined,
    updatedAt: updated_at.toISOString(),
  }
}
