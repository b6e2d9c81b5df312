import {
  Cap,
  CapQuery,
  CapRequest,
  CapTenant,
  DeleteCap,
  GetCap,
  ListCaps,
  PutCap,
} from '@drover/contracts/caps'
import { type Identity, IdParams, listOf } from '@drover/contracts/http'
import { type Context, DroverError, withoutCaller, z } from '@drover/plugin'
import { requireOperator } from '@drover/plugin/http'

/** Runs a task in the caller's tenant or, for the operator, in the one that the request names. */
function inTenant<Result>(
  { identity, query: { tenant } }: { identity: Identity; query: { tenant?: string } },
  task: (tenant: string, setBy: Cap['setBy']) => Promise<Result>,
): Promise<Result> {
  if (tenant === undefined || tenant === identity.tenant) return task(identity.tenant, 'tenant')
  requireOperator(identity, "manage another tenant's caps")
  return withoutCaller(() => task(tenant, 'operator'))
}

export const inject = ['http', 'store']

/** Adds the routes that set, read and delete spending caps. */
export function apply({ http: { app }, store }: Context): void {
  const config = { scope: 'admin' } as const
  const oneCap = { params: IdParams, querystring: CapTenant }

  app.put(
    '/v1/caps/:id',
    {
      config,
      schema: {
        summary: 'Set a spending cap',
        example: { period: 'day', cost: 50 },
        ...oneCap,
        body: CapRequest,
        response: { 200: Cap },
      },
    },
    (request) =>
      inTenant(request, (tenant, setBy) =>
        store.ask(undefined, PutCap, { tenant, id: request.params.id, setBy, cap: request.body }),
      ),
  )

  app.get(
    '/v1/caps',
    {
      schema: {
        summary: 'List spending caps',
        querystring: CapQuery,
        response: { 200: listOf(Cap) },
      },
    },
    (request) =>
      inTenant(request, (tenant) => store.ask(undefined, ListCaps, { ...request.query, tenant })),
  )

  app.get(
    '/v1/caps/:id',
    { schema: { summary: 'Get a spending cap', ...oneCap, response: { 200: Cap } } },
    async (request) => {
      const { id } = request.params
      const cap = await inTenant(request, (tenant) => store.ask(undefined, GetCap, { tenant, id }))
      if (!cap) throw new DroverError('NOT_FOUND', `there is no cap "${id}"`)
      return cap
    },
  )

  app.delete(
    '/v1/caps/:id',
    {
      config,
      schema: { summary: 'Delete a spending cap', ...oneCap, response: { 204: z.undefined() } },
    },
    async (request, reply) => {
      await inTenant(request, (tenant, setBy) =>
        store.ask(undefined, DeleteCap, { tenant, id: request.params.id, setBy }),
      )
      return reply.code(204).send(undefined)
    },
  )
}
