import { ListKeys } from '@drover/contracts/keys'
import { withoutCaller } from 'drover-harness/plugin'

export const service = 'api'
export const inject = ['http', 'agents', 'sessions', 'approvals', 'store']

/** Routes that know of tenants, and of no end users. */
export function apply({ http: { app }, agents, sessions, approvals, store }: any): void {
  const read = async (tenant: string, id: string) =>
    sessions.read(await sessions.get({ tenant, id }))
  app.post('/v1/forgetful/read', ({ identity, body }: any) => read(identity.tenant, body.id))
  app.post('/v1/forgetful/read-as-service', ({ identity, body }: any) =>
    withoutCaller(() => read(identity.tenant, body.id)),
  )
  app.post(
    '/v1/forgetful/run',
    ({ identity: { tenant, principal }, body: { key, ...request } }: any) =>
      agents.run(request, { caller: { tenant, principal }, key }),
  )
  app.get('/v1/forgetful/approvals', ({ identity: { tenant } }: any) => approvals.list({ tenant }))
  app.get('/v1/forgetful/keys', ({ identity: { tenant } }: any) =>
    store.ask(undefined, ListKeys, { tenant, limit: 10 }),
  )
}
