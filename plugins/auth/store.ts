import type { KeyScope } from '@drover/contracts/http'
import { type ApiKey, CreateKey, FindKey, ListKeys, RevokeKey } from '@drover/contracts/keys'
import { GetLegacyIssuer } from '@drover/contracts/legacy'
import { type Context, DroverError } from '@drover/plugin'
import { type Generated, paginate, type Selectable, sql } from '@drover/plugin/store'

interface KeyTable {
  id: string
  tenant: string
  name: string
  scopes: KeyScope[]
  hash: string
  created_at: Generated<Date>
  revoked_at: Date | null
}

/** The store's own migrations create these tables. */
type AuthTables = {
  api_keys: KeyTable
  legacy_issuers: { tenant: string; issuer: string | null }
}

function keyOf({ id, tenant, name, scopes, created_at, revoked_at }: Selectable<KeyTable>): ApiKey {
  return {
    id,
    tenant,
    name,
    scopes,
    createdAt: created_at.toISOString(),
    revokedAt: revoked_at?.toISOString(),
  }
}

export const inject = ['rpc', 'database']

/** Stores API keys as hashes. The keys themselves never leave `api`. */
export function apply(ctx: Context): void {
  const db = ctx.database.db.$extendTables<AuthTables>()
  const keys = db.selectFrom('api_keys').selectAll()

  ctx.rpc.serve(CreateKey, async (key) => {
    await db
      .insertInto('api_keys')
      .values(key)
      .onConflict((conflict) => conflict.doNothing())
      .execute()
    const row = await keys.where('hash', '=', key.hash).executeTakeFirst()
    if (row) return keyOf(row)
    throw new DroverError(
      'IDEMPOTENCY_CONFLICT',
      `this Idempotency-Key already made the key "${key.id}", which cannot be shown again. Revoke it and make another`,
    )
  })

  ctx.rpc.serve(ListKeys, async ({ tenant, after = '', limit }) => {
    const rows = await (tenant ? keys.where('tenant', '=', tenant) : keys)
      .where('id', '>', after)
      .orderBy('id')
      .limit(limit + 1)
      .execute()
    return paginate(rows, limit, { itemOf: keyOf, cursorOf: ({ id }) => id })
  })

  ctx.rpc.serve(RevokeKey, async ({ id, tenant }) => {
    const revoke = db
      .updateTable('api_keys')
      .set({ revoked_at: sql`coalesce(revoked_at, now())` })
      .where('id', '=', id)
    const { numUpdatedRows } = await (tenant
      ? revoke.where('tenant', '=', tenant)
      : revoke
    ).executeTakeFirstOrThrow()
    if (numUpdatedRows === 0n) throw new DroverError('NOT_FOUND', `there is no key "${id}"`)
  })

  ctx.rpc.serve(FindKey, async ({ hash }) => {
    const row = await keys
      .where('hash', '=', hash)
      .where('revoked_at', 'is', null)
      .executeTakeFirst()
    return (
      row && { tenant: row.tenant, principal: `key:${row.name}`, keyId: row.id, scopes: row.scopes }
    )
  })

  ctx.rpc.serve(GetLegacyIssuer, async ({ tenant, candidate }) => {
    const bind = db
      .updateTable('legacy_issuers')
      .set({ issuer: sql`coalesce(issuer, ${candidate ?? null})` })
    return (
      (await bind.where('tenant', '=', tenant).returning('issuer').executeTakeFirst())?.issuer ??
      undefined
    )
  })
}
