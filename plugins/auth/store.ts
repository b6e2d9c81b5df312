import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import type { KeyScope } from '@drover/contracts/http'
import { type ApiKey, CreateKey, FindKey, ListKeys, RevokeKey } from '@drover/contracts/keys'
import { GetLegacyIssuer } from '@drover/contracts/legacy'
import { serve } from '@drover/runtime/serve'
import { type Generated, type Selectable, sql } from 'kysely'

interface KeyTable {
  id: string
  tenant: string
  name: string
  scopes: KeyScope[]
  hash: string
  created_at: Generated<Date>
  revoked_at: Date | null
}

declare module '@drover/session-store/postgres/tables' {
  interface Tables {
    api_keys: KeyTable
    legacy_issuers: { tenant: string; issuer: string | null }
  }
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

export const inject = ['bus', 'database']

/** API keys, by their hashes. A key itself never leaves `api`. */
export function apply(ctx: Context): void {
  const { db } = ctx.database
  const keys = db.selectFrom('api_keys').selectAll()

  serve(ctx, CreateKey, async (key) => {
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

  serve(ctx, ListKeys, async ({ tenant, after = '', limit }) => {
    const rows = await (tenant ? keys.where('tenant', '=', tenant) : keys)
      .where('id', '>', after)
      .orderBy('id')
      .limit(limit + 1)
      .execute()
    return {
      items: rows.slice(0, limit).map(keyOf),
      next: rows.length > limit ? (rows[limit - 1]?.id ?? null) : null,
    }
  })

  serve(ctx, RevokeKey, async ({ id, tenant }) => {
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

  serve(ctx, FindKey, async ({ hash }) => {
    const row = await keys
      .where('hash', '=', hash)
      .where('revoked_at', 'is', null)
      .executeTakeFirst()
    return (
      row && { tenant: row.tenant, principal: `key:${row.name}`, keyId: row.id, scopes: row.scopes }
    )
  })

  serve(ctx, GetLegacyIssuer, async ({ tenant, candidate }) => {
    const bind = db
      .updateTable('legacy_issuers')
      .set({ issuer: sql`coalesce(issuer, ${candidate ?? null})` })
    return (
      (await bind.where('tenant', '=', tenant).returning('issuer').executeTakeFirst())?.issuer ??
      undefined
    )
  })
}
