import {
  DeleteMemory,
  GetMemory,
  ListMemories,
  Memory,
  MemoryPage,
  MemoryQuery,
} from '@drover/contracts/memories'
import { type Context, z } from '@drover/plugin'
import type {} from '@drover/plugin/http'

export const inject = ['http', 'rpc']

const params = Memory.pick({ id: true })

/** Serves `/v1/memories`. */
export function apply({ http: { app }, rpc }: Context): void {
  app.get(
    '/v1/memories',
    {
      schema: {
        summary: "List agents' notes, newest first",
        querystring: MemoryQuery,
        response: { 200: MemoryPage },
      },
    },
    ({ caller, query }) => rpc.call(ListMemories, { caller, query }),
  )

  app.get(
    '/v1/memories/:id',
    { schema: { summary: 'Get a note', params, response: { 200: Memory } } },
    ({ caller, params: { id } }) => rpc.call(GetMemory, { caller, id }),
  )

  app.delete(
    '/v1/memories/:id',
    { schema: { summary: 'Erase a note', params, response: { 204: z.undefined() } } },
    async ({ caller, params: { id } }, reply) => {
      await rpc.call(DeleteMemory, { caller, id })
      return reply.code(204).send(undefined)
    },
  )
}
