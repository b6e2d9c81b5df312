import type { DueJob, Jobs, NewJob, Tables, Transaction } from '@drover/plugin/store'
import { type Kysely, type RawBuilder, sql } from 'kysely'

/** How many of a tenant's due jobs of one kind to lease. */
export interface Share {
  kind: string
  tenant: string
  count: number
}

interface LeasedRow extends Omit<DueJob<string>, 'uid' | 'key'> {
  uid: string | null
  key: string | null
}

const fromNow = (ms: number): RawBuilder<Date> => sql`now() + make_interval(secs => ${ms / 1000})`

/** One lane's rows in the table `jobs`. A lease is only a `due` time in the near future. */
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

  async add(jobs: readonly NewJob[], tx: Transaction = this.#db): Promise<void> {
    await this.#insertion(jobs, sql`true`).execute(tx)
  }

  async cancel(
    { tenant, kind, key }: Parameters<Jobs['cancel']>[0],
    tx: Transaction = this.#db,
  ): Promise<boolean> {
    const { numAffectedRows } = await sql`
      delete from jobs where tenant = ${tenant} and kind = ${kind} and key = ${key}`.execute(tx)
    return numAffectedRows === 1n
  }

  /** Deletes a job, and adds `next` only if this statement was the one to delete it. */
  async finish({ id }: DueJob, next: readonly NewJob[]): Promise<void> {
    await sql`
      with finished as (delete from jobs where id = ${id} returning id)
      ${this.#insertion(next, sql`exists (select from finished)`)}`.execute(this.#db)
  }

  async delete(ids: readonly string[]): Promise<void> {
    if (ids.length > 0) await sql`delete from jobs where id = any(${ids})`.execute(this.#db)
  }

  /**
   * The tenants that have due jobs of these kinds. The query skips through the index from tenant to
   * tenant, so a long backlog does not slow it.
   */
  async dueTenants(kinds: readonly string[]): Promise<{ kind: string; tenant: string }[]> {
    const { rows } = await sql<{ kind: string; tenant: string }>`
      with recursive oldest(kind, tenant, due) as (
        select kind, '', null::timestamptz from unnest(${kinds}::text[]) as kind
        where (select min(due) from jobs where lane = ${this.#lane}) <= now()
        union all
        select next.* from oldest, lateral (
          select kind, tenant, due from ${this.#indexed}
            and kind = oldest.kind and tenant > oldest.tenant
          order by tenant, due limit 1) next)
      select kind, tenant from oldest where due <= now()`.execute(this.#db)
    return rows
  }

  /** In how many milliseconds the next job falls due, if one does within `ms`. */
  async nextDueIn(ms: number): Promise<number | undefined> {
    const { rows } = await sql<{ wait: number | null }>`
      select (extract(epoch from min(due) - now()) * 1000)::float8 as wait
      from jobs where lane = ${this.#lane} and due > now() and due <= ${fromNow(ms)}
    `.execute(this.#db)
    return rows[0]?.wait ?? undefined
  }

  /** Leases the oldest due jobs of each share. They are due again after `leaseMs`. */
  async lease(shares: readonly Share[], leaseMs: number): Promise<DueJob[]> {
    const { rows } = await sql<LeasedRow>`
      with taken as materialized (
        select id
        from json_to_recordset(${JSON.stringify(shares)})
          as share(kind text, tenant text, count int),
          lateral (
            select id from ${this.#indexed}
              and kind = share.kind and tenant = share.tenant and due <= now()
            order by due limit share.count for update skip locked) oldest)
      update jobs set attempts = attempts + 1, due = ${fromNow(leaseMs)}
      where id = any(array(select id from taken))
      returning id, tenant, session as uid, kind, key, payload, attempts as attempt
    `.execute(this.#db)
    return rows.map(({ uid, key, payload, ...job }) => ({
      ...job,
      uid: uid ?? undefined,
      key: key ?? undefined,
      payload: JSON.parse(payload),
    }))
  }

  async postpone(ids: readonly string[], ms: number): Promise<void> {
    if (ids.length > 0)
      await sql`update jobs set due = ${fromNow(ms)} where id = any(${ids})`.execute(this.#db)
  }

  /** Makes every leased job due now. */
  async endLeases(leaseMs: number): Promise<void> {
    await sql`
      update jobs set due = now() where id = any(array(
        select id from jobs
        where lane = ${this.#lane} and attempts > 0 and due between now() and ${fromNow(leaseMs)}
        for update skip locked))`.execute(this.#db)
  }

  async countFailing(): Promise<number> {
    const { rows } = await sql<{ count: number }>`
      select count(*)::int from jobs where lane = ${this.#lane} and attempts > 3`.execute(this.#db)
    return rows[0]?.count ?? 0
  }

  /**
   * A job that replaces another gets a new id. Otherwise a handler that is still running the old
   * one would delete the new one when it finished.
   */
  #insertion(jobs: readonly NewJob[], condition: RawBuilder<unknown>): RawBuilder<unknown> {
    const rows = jobs.map(({ tenant, uid, kind, key, payload = null, due }) => {
      // `dueTenants` starts its search after the empty name, so this job would never run.
      if (!tenant) throw new TypeError(`a job of the kind "${kind}" needs a tenant`)
      const time = due === undefined ? undefined : new Date(due).toISOString()
      return { tenant, uid, kind, key, payload: JSON.stringify(payload), due: time }
    })
    return sql`
      insert into jobs (tenant, session, lane, kind, key, payload, due)
      select tenant, uid, ${this.#lane}, kind, key, payload, coalesce(due, now())
      from json_to_recordset(${JSON.stringify(rows)})
        as job(tenant text, uid uuid, kind text, key text, payload text, due timestamptz)
      where ${condition}
      on conflict (tenant, kind, key) where key is not null do update set
        id = default, attempts = 0, session = excluded.session, lane = excluded.lane,
        payload = excluded.payload, due = excluded.due`
  }
}
