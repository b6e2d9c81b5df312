import {
  Credential,
  CredentialPage,
  CredentialQuery,
  CredentialRequest,
  DeleteCredential,
  ListCredentials,
  PutCredential,
  ReencryptCredentials,
  Reencrypted,
} from '@drover/contracts/credentials'
import { Id } from '@drover/contracts/ids'
import { type Context, z } from '@drover/plugin'
import { requireOperator } from '@drover/plugin/http'

export const inject = ['http', 'rpc']

const params = z.object({ name: Id })
/** The tenant's credentials are an admin's to change. An end user changes only their own. */
const config = { scope: 'admin', ownScope: 'run' } as const

/** Serves `/v1/credentials`. */
export function apply({ http: { app }, rpc }: Context): void {
  app.put(
    '/v1/credentials/:name',
    {
      config,
      schema: {
        summary: "Store the tenant's or an end user's credential",
        example: { secret: 'the-token' },
        params,
        body: CredentialRequest,
        response: { 200: Credential },
      },
    },
    ({ caller, params: { name }, body }) =>
      rpc.call(PutCredential, { caller, name, request: body }),
  )

  app.get(
    '/v1/credentials',
    {
      schema: {
        summary: 'List credentials, without their secrets',
        querystring: CredentialQuery,
        response: { 200: CredentialPage },
      },
    },
    ({ caller, query }) => rpc.call(ListCredentials, { caller, query }),
  )

  app.delete(
    '/v1/credentials/:name',
    {
      config,
      schema: { summary: 'Delete a credential', params, response: { 204: z.undefined() } },
    },
    async ({ caller, params: { name } }, reply) => {
      await rpc.call(DeleteCredential, { caller, name })
      return reply.code(204).send(undefined)
    },
  )

  app.post(
    '/v1/credentials/reencrypt',
    {
      config: { scope: 'admin' },
      schema: {
        summary: 'Encrypt every credential with the newest key',
        response: { 200: Reencrypted },
      },
    },
    ({ identity }) => {
      requireOperator(identity, 're-encrypt credentials')
      return rpc.call(ReencryptCredentials, {})
    },
  )
}
