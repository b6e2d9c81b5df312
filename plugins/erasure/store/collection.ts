import { type Collection, CollectObjects, GetRoots } from '@drover/contracts/erasure'
import { type Context, DroverError, runPeriodically, z } from '@drover/plugin'
import { type DueJob, fileServices, type JobLimits, sql } from '@drover/plugin/store'
import { COLLECT, collectionJob } from './workspaces.ts'

const LIMITS: JobLimits = { total: 4, perTenant: 1 }
/** How often a collection checks whether a backup has ended. */
const BACKUP_POLL_MS = 10_000
const SWEEP_ROWS = 500

/** True until the time that an operator has set, so that a backup finds all that its dump needs. */
const IS_BACKING_UP = sql<boolean>`exists (
  select from workspace_settings
  where case when name = 'backup' then value::timestamptz > now() else false end)`

export const Config = z.strictObject({
  sweepSeconds: z
    .number()
    .positive()
    .max(86_400)
    .default(3600)
    .describe('How often to look for uploads that were never committed'),
})

export const inject = ['rpc', 'database', 'jobs', 'workspaceStore']

/** Deletes the objects of erased workspaces, and those of uploads that were never committed. */
export function apply(ctx: Context, { sweepSeconds }: z.infer<typeof Config>): void {
  const { rpc, jobs, workspaceStore, host, log } = ctx
  const { db } = ctx.database
  const askFileService = fileServices(rpc)

  async function collect(job: DueJob<Collection>): Promise<void> {
    const { tenant, kind, key, payload } = job
    const { rows } = await sql`select where ${IS_BACKING_UP}`.execute(db)
    if (rows.length > 0) {
      log.info({ tenant }, 'the deletion of files waits for a backup')
      return jobs.finish(job, [{ tenant, kind, key, payload, due: Date.now() + BACKUP_POLL_MS }])
    }
    await workspaceStore.revokeAbandoned(payload.family)
    await askFileService(CollectObjects, payload)
  }

  /** A draft whose worker died stays until a writer needs its place, which may be never. */
  async function revokeOldDrafts(): Promise<void> {
    const { rows } = await sql<{ family: string }>`
      select distinct family from workspace_drafts join workspaces on key = workspace
      where opened_at < now() - make_interval(secs => ${sweepSeconds})`.execute(db)
    for (const { family } of rows) await workspaceStore.revokeAbandoned(family)
  }

  /** Queues a collection for each family with abandoned uploads. True if there may be more. */
  const queueCollections = (): Promise<boolean> =>
    db.transaction().execute(async (tx) => {
      const { rows } = await sql<{ tenant: string; family: string }>`
        with swept as (
          update workspaces set has_litter = false where key = any(array(
            select key from workspaces where has_litter limit ${SWEEP_ROWS} for no key update skip locked))
          returning tenant, family)
        select distinct * from swept`.execute(tx)
      await jobs.add(
        rows.map((family) => collectionJob({ ...family, scrub: false })),
        tx,
      )
      return rows.length > 0
    })

  // One statement, so that a commit is seen either as its draft or as its tree.
  rpc.serve(GetRoots, async ({ tenant, family }) => {
    const { rows } = await sql<{ trees: string[]; drafts: string[]; isBackingUp: boolean }>`
      with members as (select key, tree from workspaces where family = ${family} and tenant = ${tenant}),
      drafts as (select id, bases from workspace_drafts where workspace = any(array(select key from members)))
      select ${IS_BACKING_UP} as "isBackingUp", array(select id::text from drafts) as drafts,
        array_remove(array(
          select tree from members
          union select unnest(bases) from drafts
          union select unnest(array[before, after]) from workspace_history
            where family = ${family} and tenant = ${tenant}), null) as trees`.execute(db)
    const { isBackingUp, ...roots } = rows[0] as (typeof rows)[number]
    if (isBackingUp) throw new DroverError('UNAVAILABLE', 'a backup is being made')
    return roots
  })
  ctx.effect(() => jobs.handle(COLLECT, collect, LIMITS))
  if (host.isOneOff) return
  runPeriodically(ctx, sweepSeconds * 1000, 'the search for abandoned uploads', async () => {
    await revokeOldDrafts()
    while (await queueCollections());
  })
}
