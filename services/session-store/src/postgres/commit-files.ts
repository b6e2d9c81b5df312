/** The parts of the commit statement that move workspaces to their new trees. */
import type { FilesRefusal } from '@drover/contracts/workspaces'
import type { FilesWrite, SessionWrite, Tables } from '@drover/plugin/store'
import type { Kysely } from 'kysely'
import { rebase } from './drafts.ts'

const FILES = `
  uid uuid, tenant text, seq int, turn int, time timestamptz,
  draft uuid, base text, tree text, before text, cause text, noted boolean`

/**
 * Locks the drafts and workspaces of the offered files, and keeps those whose draft is live and
 * whose base is current. If two are for one workspace, only one is kept.
 */
export const acceptFiles = (json: string, precondition: string, skip = ''): string => `
  offered as materialized (select * from json_to_recordset(${json}) as f(${FILES}) where ${precondition}),
  held as materialized (
    select f.*, w.key, w.family, w.prepared, w.tree as current from offered f,
      lateral (select workspace from workspace_drafts where id = f.draft and tenant = f.tenant for update ${skip}) d,
      lateral (select * from workspaces where key = d.workspace for no key update ${skip}) w),
  accepted as materialized (select distinct on (key) * from held where current is not distinct from base)`

/** The sessions whose files were skipped, because another transaction has locked a row. */
export const FILES_LOCKED = `
  select uid from offered f where uid <> all(array(select uid from held)) and (
    select true from workspaces
    where key = (select workspace from workspace_drafts where id = f.draft and tenant = f.tenant))`

/** A session that offers files is written only if they were accepted. */
export const FILES_ACCEPTED = `
  and (r.uid <> all(array(select uid from offered)) or r.uid = any(array(select uid from accepted)))`

/** Applies the accepted files of the sessions that were written. A setup keeps its call's draft. */
export const APPLY_FILES = `
  applied as materialized (select * from accepted where uid = any(array(select uid from written))),
  moved as (
    update workspaces w set tree = a.tree, prepared = w.prepared or a.cause = 'setup' from applied a
    where w.key = a.key and w.key = any(array(select key from applied))
      and (a.tree is distinct from a.base or a.cause = 'setup')),
  kept as (
    update workspace_drafts d set bases = array_remove(array[a.tree], null) from applied a
    where d.id = a.draft and d.id = any(array(select draft from applied where cause = 'setup'))),
  ended as (
    delete from workspace_drafts where id = any(array(select draft from applied where cause <> 'setup'))),
  history as (
    insert into workspace_history
      (tenant, session, seq, turn, time, workspace, family, before, after, cause, prepared, draft)
    select tenant, uid, seq, turn, time, key, family, before, tree, cause, prepared, draft
    from applied where noted)`

export function filesRowsOf({ files, record, events, time }: SessionWrite): object[] {
  if (!files) return []
  const { info, ledger } = record
  // A call's files belong to its result, even if the next step starts in the same commit.
  const seq = events.find(({ type }) => type === 'tool/result')?.seq ?? ledger.head
  const { base, tree, before = base, cause } = files
  const noted = tree !== base || files.before !== undefined || cause === 'setup'
  return [{ ...files, uid: info.uid, tenant: info.tenant, seq, time, before, noted }]
}

/** Whether an earlier try committed these files, and only its reply was lost. */
export async function wasCommitted(
  db: Kysely<Tables>,
  uid: string,
  { draft, tree }: Pick<FilesWrite, 'draft' | 'tree'>,
): Promise<boolean> {
  const row = await db
    .selectFrom('workspace_history')
    .select('id')
    .where('session', '=', uid)
    .where('draft', '=', draft)
    .where('after', 'is not distinct from', tree)
    .executeTakeFirst()
  return row !== undefined
}

export async function checkFiles(
  db: Kysely<Tables>,
  tenant: string,
  { draft, base }: Pick<FilesWrite, 'draft' | 'base'>,
): Promise<FilesRefusal | undefined> {
  const current = await rebase(db, tenant, draft)
  if (!current) return { status: 'revoked' }
  return current.tree === base ? undefined : { status: 'moved', tree: current.tree }
}
