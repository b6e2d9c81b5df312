import { hash, randomUUID } from 'node:crypto'
import type {
  Credential,
  CredentialQuery,
  CredentialRequest,
  Reencrypted,
} from '@drover/contracts/credentials'
import { restrictionOf } from '@drover/contracts/owners'
import type { Page } from '@drover/contracts/sessions'
import { type Caller, DroverError, type z } from '@drover/plugin'
import { paginate } from '@drover/plugin/store'
import { identityOf } from './callers.ts'
import type { Keyring } from './keyring.ts'
import { type Contents, type Db, decrypt, encrypt, type Row, TENANT } from './table.ts'
import { lifetimeOf } from './token-endpoint.ts'

/** For a tenant, and for each of its end users. */
const MAX_CREDENTIALS = 200
const BATCH = 200

type Request = z.output<typeof CredentialRequest>

const SHOWN = ['id', 'name', 'owner', 'kind', 'shared', 'revoked', 'error', 'updated_at'] as const

function summaryOf(row: Pick<Row, (typeof SHOWN)[number]>): Credential {
  const { name, owner, kind, shared, revoked, error, updated_at } = row
  return {
    name,
    owner: owner || undefined,
    kind,
    shared,
    status: revoked ? 'revoked' : 'active',
    error: error ?? undefined,
    updatedAt: updated_at.toISOString(),
  }
}

function contentsOf({ secret, oauth }: Request): Contents {
  const digest = hash('sha256', JSON.stringify([secret, oauth]))
  if (!oauth) return { digest, secret }
  const { accessToken, expiresAt, ...grant } = oauth
  return { digest, grant, secret: accessToken, ...(expiresAt && lifetimeOf(Date.parse(expiresAt))) }
}

/** Stores, lists, deletes and re-encrypts credentials. */
export class Vault {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  async put(caller: Caller, name: string, request: Request, keyring: Keyring): Promise<Credential> {
    const { tenant, owner = TENANT } = caller
    const { shared } = request
    if (shared && owner !== TENANT)
      throw new DroverError('INVALID_REQUEST', "shared: an end user's credential cannot be shared")
    const key = { tenant, owner, name }
    const old = await this.#of(tenant, owner)
      .where('name', '=', name)
      .selectAll()
      .executeTakeFirst()
    if (!old && (await this.#of(tenant, owner).select('id').execute()).length >= MAX_CREDENTIALS)
      throw new DroverError(
        'CONFLICT',
        `a tenant or an end user may have ${MAX_CREDENTIALS} credentials: delete one first`,
      )
    const contents = contentsOf(request)
    const settings = { shared, stored_by: identityOf(caller), updated_at: new Date() }
    const values = {
      ...settings,
      ...encrypt(keyring, key, contents),
      kind: request.oauth ? ('oauth' as const) : ('secret' as const),
      revision: randomUUID(),
      refreshing: null,
      refresh_after: null,
      error: null,
      revoked: false,
    }
    // A repeated request must not bring back a refresh token that has been spent since.
    const isRepeat = old && decrypt(keyring, old)?.digest === contents.digest
    const row = await this.#db
      .insertInto('stored_credentials')
      .values({ ...key, ...values })
      .onConflict((on) =>
        on
          .columns(['tenant', 'owner', 'name'])
          .doUpdateSet(isRepeat ? { ...settings, revoked: false } : values),
      )
      .returning(SHOWN)
      .executeTakeFirstOrThrow()
    return summaryOf(row)
  }

  async list(
    caller: Caller,
    { owner, after, limit }: z.output<typeof CredentialQuery>,
  ): Promise<Page<Credential, string>> {
    let query = this.#db.selectFrom('stored_credentials').where('tenant', '=', caller.tenant)
    for (const only of [restrictionOf(caller), owner])
      if (only) query = query.where('owner', '=', only)
    if (after) query = query.where('id', '>', after)
    const rows = await query
      .select(SHOWN)
      .orderBy('id')
      .limit(limit + 1)
      .execute()
    return paginate(rows, limit, { itemOf: summaryOf, cursorOf: ({ id }) => id })
  }

  /** The credentials of this name that belong to the end user or to the tenant. */
  candidates(tenant: string, owner: string | undefined, name: string): Promise<Row[]> {
    return this.#of(tenant, TENANT, owner ?? TENANT)
      .where('name', '=', name)
      .selectAll()
      .execute()
  }

  /** Deletes one credential or, with no name, all of an owner's. */
  async delete(match: { tenant: string; owner: string; name?: string }): Promise<void> {
    await this.#db
      .deleteFrom('stored_credentials')
      .where((eb) => eb.and(match))
      .execute()
  }

  async reencrypt(keyring: Keyring): Promise<Reencrypted> {
    const counts = { reencrypted: 0, unreadable: 0 }
    const outdated = this.#db
      .selectFrom('stored_credentials')
      .selectAll()
      .where('key_id', '!=', keyring.currentId)
      .orderBy('id')
      .limit(BATCH)
    for (let rows = await outdated.execute(), last = rows.at(-1); last; last = rows.at(-1)) {
      for (const row of rows) {
        const contents = decrypt(keyring, row)
        counts[contents ? 'reencrypted' : 'unreadable']++
        if (!contents) continue
        // A row with another revision has been encrypted again since it was read.
        await this.#db
          .updateTable('stored_credentials')
          .set(encrypt(keyring, row, contents))
          .where((eb) => eb.and({ id: row.id, revision: row.revision }))
          .execute()
      }
      rows = await outdated.where('id', '>', last.id).execute()
    }
    return counts
  }

  #of(tenant: string, ...owners: string[]) {
    return this.#db
      .selectFrom('stored_credentials')
      .where('tenant', '=', tenant)
      .where('owner', 'in', owners)
  }
}
