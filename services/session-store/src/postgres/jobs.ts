import type { DueJob, Job } from '@drover/plugin/persistence'
import { type Kysely, type RawBuilder, sql } from 'kysely'
import type { Tables } from './tables.ts'

export interface NewJob extends Job {
  tenant: string
  uid: string
}

/** How many of a tenant's due jobs of one kind to take. */
export interface Share {
  kind: string
  tenant: string
  count: number
}

const fromNow = (ms: number): RawBuilder<Date> => sql`now() + make_interval(secs => ${ms / 1000})`

/** The table `jobs`, as one lane sees it. */
export class JobTable {
  readonly #db: Kysely<Tables>
  readonly #lane: string
  /** The rows of the index `jobs_by_tenant` that are in this lane. */
  readonly #indexed: RawBuilder<unknown>

  constructor(db: Kysely<Tables>, lane: string) {
    this.#db = db
    this.#lane = lane
    this.#indexed = sql`jobs where lane = ${lane} and kind <> 'usage'`
  }

  /** For jobs whose cause is not a write to a log. Pass the transaction that commits the cause. */
  async add(jobs: readonly NewJob[], tx = this.#db): Promise<void> {
    await this.#insertion(jobs).execute(tx)
  }

  /** Finishes a job and adds those that follow from it. They are added once, however often the job runs. */
  async replace({ id }: DueJob, jobs: readonly NewJob[]): Promise<void> {
    await sql`
      with finished as (delete from jobs where id = ${id} returning id)
      ${this.#insertion(jobs)} where exists (select from finished)`.execute(this.#db)
  }

  /** The tenants that have due jobs of these kinds. It skips from tenant to tenant, so long backlogs cost nothing. */
  async dueTenants(kinds: readonly string[]): Promise<{ kind: string; tenant: string }[]> {
    const { rows } = await sql<{ kind: string; tenant: string }>`
      with recursive oldest(kind, tenant, due) as (
        select kind, '', null::timestamptz from unnest(${kinds}::text[]) as kind
        where (select min(due) from jobs where lane = ${this.#lane}) <= now()
        union all
        select next.* from oldest, lateral (
          select kind, tenant, due from ${this.#indexed} and kind = oldest.kind and tenant > oldest.tenant
          order by tenant, due limit 1) next)
      select kind, tenant from oldest where due <= now()`.execute(this.#db)
    return rows
  }

  /** Takes the oldest due jobs of each share. One that is not finished or postponed within `leaseMs` is due again. */
  async take(shares: readonly Share[], leaseMs: number): Promise<DueJob[]> {
    const { rows } = await sql<DueJob & { payload: string }>`
      with taken as materialized (
        select id from json_to_recordset(${JSON.stringify(shares)}) as share(kind text, tenant text, count int), lateral (
          select id from ${this.#indexed} and kind = share.kind and tenant = share.tenant and due <= now()
          order by due limit share.count for update skip locked) oldest)
      update jobs set attempts = attempts + 1, due = ${fromNow(leaseMs)} where id = any(array(select id from taken))
      returning id, tenant, session as uid, kind, payload, attempts as attempt`.execute(this.#db)
    return rows.map((row) => ({ ...row, payload: JSON.parse(row.payload) }))
  }

  async postpone(ids: readonly string[], ms: number): Promise<void> {
    if (ids.length > 0)
      await sql`update jobs set due = ${fromNow(ms)} where id = any(${ids})`.execute(this.#db)
  }

  /** Makes the jobs that have been taken due again. */
  async endLeases(leaseMs: number): Promise<void> {
    await sql`
      update jobs set due = now() where id = any(array(
        select id from jobs where lane = ${this.#lane} and attempts > 0 and due between now() and ${fromNow(leaseMs)}
        for update skip locked))`.execute(this.#db)
  }

  async finish(ids: readonly string[]): Promise<void> {
    if (ids.length > 0) await sql`delete from jobs where id = any(${ids})`.execute(this.#db)
  }

  #insertion(jobs: readonly NewJob[]): RawBuilder<unknown> {
    const rows = jobs.map(({ payload = null, due, ...job }) => ({
      ...job,
      payload: JSON.stringify(payload),
      due: due === undefined ? undefined : new Date(due),
    }))
    return sql`
      insert into jobs (tenant, session, lane, kind, payload, due)
      select tenant, uid, ${this.#lane}, kind, payload, coalesce(due, now())
      from json_to_recordset(${JSON.stringify(rows)}) as job(tenant text, uid uuid, kind text, payload text, due timestamptz)`
  }
}
