/** The queries on workspaces' drafts. A call's draft is also its place in the line of writers. */
import type { Address } from '@drover/contracts/subjects'
import type { Draft, FilesCommit, WorkspaceName } from '@drover/contracts/workspaces'
import type { Tables } from '@drover/plugin/store'
import { type Kysely, type RawBuilder, sql } from 'kysely'

type Db = Kysely<Tables>

/** The delivery of a call that wants to write to a workspace. */
export interface Candidate extends WorkspaceName {
  session: string
  token: string
  worker: Address
  pool: string
}

/** A call's draft, as the line of writers sees it. */
export interface Place {
  id: string
  session: string
  token: string
  isWriter: boolean
}

/** Creates a workspace's row or locks it, so that its tree stays until the new draft protects it. */
function lockedRow({ tenant, key }: WorkspaceName, call?: Candidate): RawBuilder<unknown> {
  return sql`
    insert into workspaces (key, tenant, family, worker, pool)
    values (${key}, ${tenant}, gen_random_uuid(), ${call?.worker ?? null}, ${call?.pool ?? null})
    on conflict (key) do update set
      worker = coalesce(excluded.worker, workspaces.worker),
      pool = coalesce(excluded.pool, workspaces.pool)
    returning *`
}

export async function openDraft(db: Db, workspace: WorkspaceName): Promise<Draft> {
  const { rows } = await sql<Draft>`
    with w as (${lockedRow(workspace)}),
    d as (
      insert into workspace_drafts (tenant, workspace, bases)
      select tenant, key, array_remove(array[tree], null) from w returning id)
    select id as draft, family, tree, prepared from w, d`.execute(db)
  return rows[0] as Draft
}

/** Makes the call the writer if nobody is in line. Otherwise it adds the call to the line, once. */
export async function joinLine(db: Db, call: Candidate): Promise<Draft | undefined> {
  const { tenant, key, session, token } = call
  const { rows } = await sql<Draft>`
    with w as (${lockedRow(call, call)}),
    d as (
      insert into workspace_drafts (tenant, workspace, bases, session, token, is_writer)
      select tenant, key, array_remove(array[tree], null), ${session}, ${token}, true from w
      where not exists (select from workspace_drafts where workspace = ${key} and token is not null)
      on conflict do nothing returning id)
    select id as draft, family, tree, prepared from w, d`.execute(db)
  if (rows[0]) return rows[0]
  await db
    .insertInto('workspace_drafts')
    .values({ tenant, workspace: key, bases: [], session, token })
    .onConflict((conflict) => conflict.doNothing())
    .execute()
  return undefined
}

/** The writer, if there is one, and then the calls that wait, in order. */
export async function lineOf(db: Db, key: string): Promise<Place[]> {
  const { rows } = await sql<Place>`
    select id, session, token, is_writer as "isWriter" from workspace_drafts
    where workspace = ${key} and token is not null order by is_writer desc, place`.execute(db)
  return rows
}

/** Makes a waiting call the writer. A unique index refuses that if the workspace has one. */
export async function promote(db: Db, draft: string): Promise<void> {
  await db
    .updateTable('workspace_drafts')
    .set({ is_writer: true })
    .where('id', '=', draft)
    .execute()
}

/** Gives a live draft its workspace's current tree, which collection then keeps for it. */
export async function rebase(db: Db, tenant: string, draft: string): Promise<Draft | undefined> {
  const { rows } = await sql<Draft>`
    with d as materialized (
      select workspace from workspace_drafts where id = ${draft} and tenant = ${tenant} for update),
    w as materialized (select * from workspaces where key = (select workspace from d) for share)
    update workspace_drafts set bases = array_remove(array_remove(bases, tree) || tree, null)
    from w where id = ${draft}
    returning id as draft, family, tree, prepared`.execute(db)
  return rows[0]
}

/** Returns the key of the draft's workspace, if the draft was still live. */
export async function dropDraft(
  db: Db,
  tenant: string,
  draft: string,
): Promise<string | undefined> {
  const { rows } = await sql<{ workspace: string }>`
    with dropped as (
      delete from workspace_drafts where id = ${draft} and tenant = ${tenant} returning workspace),
    marked as (
      update workspaces set has_litter = true
      where key = (select workspace from dropped) and not has_litter)
    select workspace from dropped`.execute(db)
  return rows[0]?.workspace
}

/** Commits files that belong to no session's history. False if they are refused. */
export async function commitAlone(
  db: Db,
  tenant: string,
  { draft, base, tree }: FilesCommit,
): Promise<boolean> {
  const { rows } = await sql`
    with d as materialized (
      select workspace from workspace_drafts where id = ${draft} and tenant = ${tenant} for update),
    moved as (
      update workspaces set tree = ${tree}
      where key = (select workspace from d) and tree is not distinct from ${base} returning key)
    delete from workspace_drafts where id = ${draft} and exists (select from moved) returning id`.execute(
    db,
  )
  return rows.length > 0
}
