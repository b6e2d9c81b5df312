import type { Workspace } from '@drover/contracts/sessions'
import { workspaceNamespace } from '@drover/plugin'
import type { Database } from '@drover/plugin/store'
import { type Kysely, sql } from 'kysely'

type Tables = {
  /**
   * Workspaces in a tenant's namespace that end users used before they had namespaces of their
   * own. Only a migration adds rows.
   */
  legacy_workspaces: { tenant: string; name: string; owners: string[]; used_by_tenant: boolean }
}

/** The namespace of a tenant's workspace whose name is taken by end users' legacy workspace. */
const SPARE_NAMESPACE = 'tenant'

/** Resolves a workspace's name. The tenant and each of its end users have separate namespaces. */
export class NamedWorkspaces {
  readonly #db: Kysely<Tables>
  #hasLegacy: boolean | undefined

  constructor({ db }: Database) {
    this.#db = db.$extendTables<Tables>().$pickTables<keyof Tables>()
  }

  async resolve(tenant: string, owner: string | undefined, name: string): Promise<Workspace> {
    const legacy = await this.#findLegacy(tenant, name)
    if (owner !== undefined)
      return {
        kind: 'named',
        name,
        namespace: legacy?.owners.includes(owner) ? undefined : workspaceNamespace(owner),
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
