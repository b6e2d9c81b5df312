/**
 * Deletes the rows that keep workspaces' trees alive. Each deletion commits together with the job
 * that collects its family's objects.
 */
import type { Collection } from '@drover/contracts/erasure'
import type { WorkspaceName } from '@drover/contracts/workspaces'
import { type Context, workspaceNamespace } from '@drover/plugin'
import { type NewJob, type SessionRecord, sql, type Transaction } from '@drover/plugin/store'
import { namedWorkspaceKey, workspaceKeyOf } from '@drover/session/workspace-key'
import type { RawBuilder } from 'kysely'
import type { Pace } from './pacer.ts'

/** The kind of job that deletes the objects that a family no longer needs. */
export const COLLECT = 'workspace/collect'

const STEP_ROWS = 2000
/** A worker can go on uploading after its draft is revoked, and much later if it was frozen. */
const LATE_PASSES_MS = [5000, 60_000, 3_600_000, 86_400_000]

type Services = Pick<Context, 'database' | 'jobs' | 'workspaceStore'>
type Family = Omit<Collection, 'scrub'>

interface Erased {
  uids?: readonly string[]
  /** The workspaces that go. */
  keys: readonly string[]
  /** The sessions' workspaces that stand for a user's directory. */
  directories?: readonly string[]
  /** The sessions' workspaces that a call may have been changing. */
  inUse?: readonly string[]
}

/** It replaces an equal job, so that many erasures in one family share a collection. */
export function collectionJob(collection: Collection, delayMs = 0): NewJob {
  const { tenant, family, scrub } = collection
  const key = `${family} ${scrub} ${delayMs}`
  return { kind: COLLECT, tenant, key, payload: collection, due: Date.now() + delayMs }
}

/** Erases sessions' own workspaces, and their history in those that they share. */
export async function eraseWorkspacesOf(
  services: Services,
  pace: Pace,
  records: readonly SessionRecord[],
): Promise<void> {
  const keysOf = (matches: (record: SessionRecord) => boolean): string[] =>
    records.filter(matches).map(({ info }) => workspaceKeyOf(info))
  await erase(services, pace, {
    uids: records.map(({ info }) => info.uid),
    keys: keysOf(({ info }) => info.workspace.kind === 'own'),
    directories: keysOf(({ info }) => info.workspace.kind === 'host'),
    inUse: keysOf(({ ledger }) => ledger.calls.length > 0),
  })
}

export async function eraseNamedWorkspace(services: Services, name: WorkspaceName): Promise<void> {
  // A plugin that brings in a workspace's files on first use must not do so after the erasure.
  await services.workspaceStore.get(name)
  await erase(services, (step) => step(), { keys: [name.key] })
}

export async function namesOwnedBy(
  { database }: Services,
  tenant: string,
  owner: string,
): Promise<string[]> {
  const prefix = namedWorkspaceKey(tenant, '', workspaceNamespace(owner))
  const { rows } = await sql<{ key: string }>`
    select key from workspaces where starts_with(key, ${prefix})
    union select workspace from workspace_history where starts_with(workspace, ${prefix})`.execute(
    database.db,
  )
  return rows.map(({ key }) => key.slice(prefix.length))
}

async function erase(
  { database: { db }, jobs }: Services,
  pace: Pace,
  { uids = [], keys, directories = [], inUse = [] }: Erased,
): Promise<void> {
  const erased = sql`(session = any(${uids}::uuid[]) or workspace = any(${keys}::text[]))`
  const step = <T>(task: (tx: Transaction) => Promise<T>): Promise<T> =>
    pace(() => db.transaction().execute(task))
  /** Runs a statement that returns families, and queues their collections. False if it has none. */
  async function change(
    tx: Transaction,
    statement: RawBuilder<unknown>,
    delays = [0],
  ): Promise<boolean> {
    const { rows } = await sql<Family>`
      with changed as (${statement}) select distinct tenant, family from changed`.execute(tx)
    const next = rows.flatMap((family) =>
      delays.map((ms) => collectionJob({ ...family, scrub: ms === 0 }, ms)),
    )
    if (next.length > 0) await jobs.add(next, tx)
    return next.length > 0
  }

  await step(async (tx) => {
    // Commits also lock the draft first, and then the workspace.
    const revoke = sql`
      delete from workspace_drafts using workspaces w
      where w.key = workspace and ${erased} returning w.tenant, w.family`
    const passes = [0, ...LATE_PASSES_MS]
    await change(tx, revoke, passes)
    await change(tx, sql`select * from workspaces where key = any(${inUse}::text[])`, passes)
    await change(tx, sql`delete from workspaces where key = any(${keys}::text[]) returning *`)
    // One that was opened meanwhile must not commit to a later workspace of the same name.
    await sql`delete from workspace_drafts where ${erased}`.execute(tx)
  })
  const history = sql`
    delete from workspace_history
    where id = any(array(select id from workspace_history where ${erased} limit ${STEP_ROWS}))
    returning tenant, family`
  while (await step((tx) => change(tx, history)));
  // A directory's row holds only its latest snapshot, which no session needs once all are gone.
  const lastSnapshots = sql`
    update workspaces set tree = null
    where key = any(${directories}::text[]) and tree is not null
      and not exists (select from workspace_history where workspace = key)
    returning tenant, family`
  if (directories.length > 0) await step((tx) => change(tx, lastSnapshots))
  jobs.runNow()
}
