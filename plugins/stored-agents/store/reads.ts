import type { Page } from '@drover/contracts/sessions'
import type {
  AgentChange,
  AgentDefinition,
  AgentEntry,
  AgentVersion,
  TenantAgents,
} from '@drover/contracts/stored-agents'
import { DroverError } from '@drover/plugin'
import { type Selectable, sql } from '@drover/plugin/store'
import type { AgentTables, Db } from './tables.ts'

/** A page of versions ends once their definitions have reached this size. */
const PAGE_BYTES = 2 * 1024 * 1024

export interface Named {
  tenant: string
  name: string
}
type Paged = Named & { after: number; limit: number }

export interface AgentRow {
  entry: AgentEntry
  deleted: boolean
  changes: number
}

export function noSuchAgent(name: string): DroverError {
  return new DroverError('AGENT_NOT_FOUND', `there is no stored agent "${name}"`)
}

export async function findAgent(db: Db, { tenant, name }: Named): Promise<AgentRow | undefined> {
  const row = await db
    .selectFrom('stored_agents')
    .select(['entry', 'deleted', 'changes'])
    .where((where) => where.and({ tenant, name }))
    .executeTakeFirst()
  return row && { ...row, entry: JSON.parse(row.entry) }
}

function changesOf(db: Db, { tenant, name }: Named) {
  return db.selectFrom('stored_agent_changes').where((where) => where.and({ tenant, name }))
}

export async function definitionOf(
  db: Db,
  agent: Named,
  version: number,
): Promise<AgentDefinition> {
  const row = await changesOf(db, agent)
    .select('detail')
    .where('version', '=', version)
    .executeTakeFirst()
  if (!row?.detail) throw noSuchAgent(`${agent.name}@${version}`)
  return JSON.parse(row.detail)
}

/** One statement, so that each revision comes with exactly its agents. */
export async function changedSince(
  db: Db,
  known: readonly Omit<TenantAgents, 'agents'>[],
): Promise<TenantAgents[]> {
  const { rows } = await sql<{ tenant: string; revision: string; entries: string[] }>`
    select tenant, coalesce(t.revision, '') as revision, array(
      select entry from stored_agents a where a.tenant = k.tenant and not deleted order by name) as entries
    from json_to_recordset(${JSON.stringify(known)}) as k(tenant text, revision text)
    left join stored_agent_tenants t using (tenant)
    where coalesce(t.revision, '') <> k.revision`.execute(db)
  return rows.map(({ entries, ...row }) => ({
    ...row,
    agents: entries.map((entry) => JSON.parse(entry)),
  }))
}

function authorOf(
  row: Pick<Selectable<AgentTables['stored_agent_changes']>, 'principal' | 'key_id' | 'created_at'>,
) {
  const { principal, key_id, created_at } = row
  return { principal, keyId: key_id ?? undefined, createdAt: created_at.toISOString() }
}

/** Numbers have no gaps, so the cursor follows from the count. */
function pageOf<Item>(items: Item[], after: number, last: number): Page<Item, string> {
  const reached = after + items.length
  return { items, next: reached < last ? `${reached}` : null }
}

export async function listVersions(db: Db, query: Paged): Promise<Page<AgentVersion, string>> {
  const agent = await findAgent(db, query)
  if (!agent || agent.deleted) throw noSuchAgent(query.name)
  const sized = changesOf(db, query)
    .selectAll()
    .select(sql`sum(octet_length(detail)) over (order by version) - octet_length(detail)`.as('at'))
    .where('version', '>', query.after)
    .orderBy('version')
    .limit(query.limit)
  const rows = await db
    .selectFrom(sized.as('sized'))
    .selectAll()
    .where('at', '<', PAGE_BYTES)
    .orderBy('version')
    .$narrowType<{ version: number; detail: string }>()
    .execute()
  const items = rows.map((row) => ({
    version: row.version,
    definition: JSON.parse(row.detail),
    ...authorOf(row),
  }))
  return pageOf(items, query.after, agent.entry.version)
}

export async function listChanges(db: Db, query: Paged): Promise<Page<AgentChange, string>> {
  const agent = await findAgent(db, query)
  if (!agent) throw noSuchAgent(query.name)
  const rows = await changesOf(db, query)
    .select(['kind', 'version', 'principal', 'key_id', 'created_at'])
    .select(sql<string | null>`case when kind = 'traffic' then detail end`.as('weights'))
    .where('number', '>', query.after)
    .orderBy('number')
    .limit(query.limit)
    .execute()
  const items = rows.map((row) => ({
    kind: row.kind,
    version: row.version ?? undefined,
    weights: row.weights ? JSON.parse(row.weights) : undefined,
    ...authorOf(row),
  }))
  return pageOf(items, query.after, agent.changes)
}
