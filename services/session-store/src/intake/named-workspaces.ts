import type { Workspace } from '@drover/contracts/sessions'
import { namespaceOf } from '@drover/runtime/access'
import { type Kysely, sql } from 'kysely'
import type { Tables } from '../postgres/tables.ts'

declare module '../postgres/tables.ts' {
  interface Tables {
    /** Workspaces in a tenant's namespace that end users worked in before they had their own. No row is ever added. */
    legacy_workspaces: { tenant: string; name: string; owners: string[]; used_by_tenant: boolean }
  }
}

/** Where a tenant's workspace goes if end users hold its name in the tenant's usual namespace. */
const SPARE_NAMESPACE = 'tenant'

/** Says which files a workspace's name stands for. Each end user has its own names, and so has the tenant. */
export class NamedWorkspaces {
  readonly #db: Kysely<Tables>
  #hasLegacy: boolean | undefined

  constructor(db: Kysely<Tables>) {
    this.#db = db
  }

  async resolve(tenant: string, owner: string | undefined, name: string): Promise<Workspace> {
    const legacy = await this.#findLegacy(tenant, name)
    if (owner !== undefined)
      return {
        kind: 'named',
        name,
        namespace: legacy?.owners.includes(owner) ? undefined : namespaceOf(owner),
      }
    return {
      kind: 'named',
      name,
      namespace: !legacy || legacy.used_by_tenant ? undefined : SPARE_NAMESPACE,
    }
  }

  /** The names of the legacy workspaces that nobody but this owner uses. */
  async legacyOf(tenant: string, owner: string): Promise<string[]> {
    const query = this.#db
      .selectFrom('legacy_workspaces')
      .select('name')
      .where('tenant', '=', tenant)
    const rows = await query
      .where(sql<boolean>`owners = array[${owner}] and not used_by_tenant`)
      .execute()
    return rows.map(({ name }) => name)
  }

  async leaveLegacy(tenant: string, owner: string): Promise<void> {
    await sql`update legacy_workspaces set owners = array_remove(owners, ${owner}) where tenant = ${tenant} and ${owner} = any(owners)`.execute(
      this.#db,
    )
  }

  async #findLegacy(
    tenant: string,
    name: string,
  ): Promise<Tables['legacy_workspaces'] | undefined> {
    const all = this.#db.selectFrom('legacy_workspaces').selectAll()
    this.#hasLegacy ??= (await all.limit(1).executeTakeFirst()) !== undefined
    return this.#hasLegacy
      ? all.where('tenant', '=', tenant).where('name', '=', name).executeTakeFirst()
      : undefined
  }
}
