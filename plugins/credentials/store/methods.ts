import {
  CREDENTIALS_KEY,
  DeleteCredential,
  IssueCredential,
  ListCredentials,
  PutCredential,
  ReencryptCredentials,
} from '@drover/contracts/credentials'
import { AddressRanges, type Context, DroverError, ToolError, z } from '@drover/plugin'
import { issue } from './issue.ts'
import { Keyring } from './keyring.ts'
import { Refresher } from './refresher.ts'
import { MIGRATIONS, type Tables, TENANT } from './table.ts'
import { Vault } from './vault.ts'

export const inject = ['rpc', 'database', 'journal', 'credentials']

export const Config = z.strictObject({
  allow: AddressRanges.default([]).describe(
    'Addresses outside the public internet that a token URL may lead to',
  ),
  allowHttp: z.boolean().default(false).describe('Accept a token URL without TLS'),
})

/** Keeps credentials. Their keys and refresh tokens never leave this service. */
export async function apply(
  ctx: Context,
  { allow, allowHttp }: z.infer<typeof Config>,
): Promise<void> {
  const { rpc, journal, credentials } = ctx
  const db = await ctx.database.migrate<Tables>('stored-credentials', MIGRATIONS)
  const vault = new Vault(db)
  const refresher = new Refresher(db, { allow, env: ctx.host.env })
  const keyring = async (): Promise<Keyring> => new Keyring(await credentials.get(CREDENTIALS_KEY))

  rpc.serve(PutCredential, async ({ caller, name, request }) => {
    if (request.oauth && !allowHttp && new URL(request.oauth.tokenUrl).protocol !== 'https:')
      throw new DroverError('INVALID_REQUEST', 'oauth.tokenUrl: must be an https URL')
    return vault.put(caller, name, request, await keyring())
  })
  rpc.serve(ListCredentials, ({ caller, query }) => vault.list(caller, query))
  rpc.serve(DeleteCredential, ({ caller: { tenant, owner = TENANT }, name }) =>
    vault.delete({ tenant, owner, name }),
  )
  rpc.serve(ReencryptCredentials, async () => vault.reencrypt(await keyring()))

  rpc.serve(IssueCredential, async ({ session, ...request }) => {
    try {
      return await issue({ vault, refresher, keyring }, await journal.load(session.uid), request)
    } catch (error) {
      if (error instanceof ToolError) return { error: { code: error.code, message: error.message } }
      throw error
    }
  })

  ctx.on('store/erase-owner', ({ tenant, owner }) => vault.delete({ tenant, owner }))
  ctx.on('service/drain', (deadline) => refresher.drain(deadline))
}
