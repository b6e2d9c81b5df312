import type { Cap, CapRequest, Spender } from '@drover/contracts/caps'
import { DroverError, type Usage } from '@drover/plugin'
import { type Database, sql, type Transaction } from '@drover/plugin/store'
import type { RawBuilder } from 'kysely'
import { periodAt } from './rules.ts'

export interface CapName {
  tenant: string
  id: string
}

type Change = CapName & Pick<Cap, 'setBy'>
/** A cap, and whether its warning has been given in this period. */
export type CapStatus = Cap & { warned: boolean }

const refuseChange = (id: string): DroverError =>
  new DroverError(
    'FORBIDDEN',
    `the operator set the cap "${id}", and only the operator may change it`,
  )

/** The caps, and what has been spent against them. Add up usage before reading them. */
export class CapTable {
  readonly #db: Database['db']

  constructor(db: Database['db']) {
    this.#db = db
  }

  /** Changing a cap's terms lets it warn again. */
  async put({ tenant, id, setBy }: Change, cap: CapRequest): Promise<void> {
    const { owner = '', agent = '', period, cost = null, tokens = null } = cap
    const twin = await this.#db.transaction().execute(async (tx) => {
      await sql`select pg_advisory_xact_lock(hashtext(${`drover caps ${tenant}`}))`.execute(tx)
      const { rows } = await sql<{ id: string }>`
        select id from caps where id <> ${id} and (tenant, owner, agent, period, set_by) =
          (${tenant}, ${owner}, ${agent}, ${period}, ${setBy})`.execute(tx)
      if (rows[0]) return rows[0].id
      const { numAffectedRows } = await sql`
        insert into caps as c
        values (${tenant}, ${id}, ${owner}, ${agent}, ${period}, ${setBy}, ${cost}, ${tokens})
        on conflict (tenant, id) do update set
          owner = excluded.owner, agent = excluded.agent, period = excluded.period,
          set_by = excluded.set_by, cost = excluded.cost, tokens = excluded.tokens,
          warned_until = case when (c.owner, c.agent, c.period, c.cost, c.tokens) is not distinct from
            (excluded.owner, excluded.agent, excluded.period, excluded.cost, excluded.tokens)
            then c.warned_until end
        where excluded.set_by = 'operator' or c.set_by = 'tenant'`.execute(tx)
      if (!numAffectedRows) throw refuseChange(id)
      return undefined
    })
    if (twin)
      throw new DroverError(
        'CONFLICT',
        `the cap "${twin}" already covers the same turns for the same period. Change that one`,
      )
  }

  async delete({ tenant, id, setBy }: Change): Promise<void> {
    const { rows } = await sql`
      with deleted as (
        delete from caps where tenant = ${tenant} and id = ${id} and set_by in ('tenant', ${setBy}))
      select from caps
      where tenant = ${tenant} and id = ${id} and set_by not in ('tenant', ${setBy})
    `.execute(this.#db)
    if (rows.length > 0) throw refuseChange(id)
  }

  async deleteOwnedBy(tenant: string, owner: string): Promise<void> {
    await sql`delete from caps where tenant = ${tenant} and owner = ${owner}`.execute(this.#db)
  }

  /** It skips through the index from tenant to tenant, so the number of caps does not slow it. */
  async tenants(): Promise<string[]> {
    const { rows } = await sql<{ tenant: string }>`
      with recursive capped(tenant) as (
        select min(tenant) from caps
        union all
        select (select min(tenant) from caps where tenant > capped.tenant)
        from capped where tenant is not null)
      select tenant from capped where tenant is not null`.execute(this.#db)
    return rows.map(({ tenant }) => tenant)
  }

  async get({ tenant, id }: CapName): Promise<CapStatus | undefined> {
    return (await this.#select(sql`tenant = ${tenant} and id = ${id}`))[0]
  }

  list(tenant: string, owner: string | undefined, after: string, limit: number) {
    const owned = owner === undefined ? sql`` : sql`and owner = ${owner}`
    return this.#select(
      sql`tenant = ${tenant} ${owned} and id > ${after} order by id limit ${limit}`,
    )
  }

  covering({ session, agent, base = '', owner = '' }: Spender): Promise<CapStatus[]> {
    return this.#select(
      sql`tenant = ${session.tenant} and owner in ('', ${owner}) and agent in ('', ${agent}, ${base})`,
    )
  }

  /** Makes an open turn's usage count until the turn's own usage job replaces it. */
  async recordOpenTurn(spender: Spender, turn: number, usage: Usage): Promise<void> {
    const { session, agent, base = '', owner = '' } = spender
    await sql`
      insert into usage_open as o
      select tenant, uid, ${turn}, ${owner}, ${agent}, ${base}, ${periodAt('day', new Date()).start},
        ${usage.inputTokens + usage.outputTokens}, ${usage.cost ?? 0}
      from sessions where uid = ${session.uid} and state <> 'idle'
      on conflict (session) do update
        set turn = excluded.turn, day = excluded.day, tokens = excluded.tokens, cost = excluded.cost
        where o.turn <= excluded.turn`.execute(this.#db)
  }

  /** Returns true for the first caller in the period that ends at `until`. */
  async claimWarning({ tenant, id }: CapName, until: string, tx: Transaction): Promise<boolean> {
    const { numAffectedRows } = await sql`
      update caps set warned_until = ${until}
      where tenant = ${tenant} and id = ${id} and (warned_until is null or warned_until < ${until})
    `.execute(tx)
    return numAffectedRows === 1n
  }

  async releaseWarning({ tenant, id }: CapName, until: string): Promise<void> {
    await sql`
      update caps set warned_until = null
      where tenant = ${tenant} and id = ${id} and warned_until = ${until}`.execute(this.#db)
  }

  async #select(condition: RawBuilder<unknown>): Promise<CapStatus[]> {
    const now = new Date()
    const [day, month] = [periodAt('day', now), periodAt('month', now)]
    const covered = sql`tenant = c.tenant and day >= c.start and c.agent in ('', agent, base)`
    const ended = sql`input_tokens + output_tokens as tokens, cost, unpriced`
    const { rows } = await sql<{ cap: Omit<CapStatus, 'resetsAt'> }>`
      select json_strip_nulls(json_build_object(
        'id', id, 'period', period, 'cost', c.cost, 'tokens', c.tokens, 'agent', nullif(agent, ''),
        'owner', nullif(owner, ''), 'setBy', set_by, 'spent', spent,
        'warned', coalesce(warned_until > ${now}, false))) as cap
      from (
        select *, case period when 'day' then ${day.start}::date else ${month.start}::date end as start
        from caps where ${condition}) c,
      lateral (
        select coalesce(sum(cost), 0) as cost, coalesce(sum(tokens), 0) as tokens,
          nullif(bool_or(unpriced), false) as unpriced
        from (
          select ${ended} from usage_totals where c.owner = '' and ${covered}
          union all
          select ${ended} from usage where c.owner <> '' and owner = c.owner and ${covered}
          union all
          select tokens, cost, false from usage_open where c.owner in ('', owner) and ${covered}
        ) parts) spent
      order by id`.execute(this.#db)
    return rows.map(({ cap }) => ({ ...cap, resetsAt: periodAt(cap.period, now).resetsAt }))
  }
}
